"""Each figure against the size of the case base, with a line for each tuning budget."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from app.studies.assembly.experiment import METHODS
from app.studies.output import BLUE, GREEN, GREY, ORANGE


def reduction(table: pd.DataFrame, metric: str) -> Figure:
    shown = table[table["reduction in"] == f"{metric} (%)"]
    title = f"Reduction in {metric} over the default, with 95% intervals"
    return _by_method(shown, "mean", "Reduction (%)", title)


def robustness(table: pd.DataFrame) -> Figure:
    title = "Spread of the PAR-10 reduction over replications"
    return _by_method(table, "coefficient of variation", "Coefficient of variation", title)


def portfolios(table: pd.DataFrame) -> Figure:
    figure = Figure((8, 3.8))
    panels = {
        "members": "Mean number of configurations",
        "different": "Different portfolios in the replications",
    }
    for axes, (column, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        _lines(axes, table, column, title)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return _finished(figure, "Portfolio size and stability")


def _by_method(table: pd.DataFrame, column: str, label: str, title: str) -> Figure:
    figure = Figure((13, 3.8))
    for axes, method in zip(figure.subplots(1, len(METHODS), sharey=True), METHODS, strict=True):
        _lines(axes, table[table.method == method], column, method)
    figure.axes[0].set_ylabel(label)
    return _finished(figure, title)


def _lines(axes: Axes, table: pd.DataFrame, column: str, title: str) -> None:
    """Sizes are evenly spaced, and budgets shifted a little so that their intervals do not overlap."""
    sizes, budgets = sorted(set(table["size"])), table.groupby("budget")
    shifts = 0.08 * (np.arange(len(budgets)) - (len(budgets) - 1) / 2)
    for (budget, own), shift, colour in zip(budgets, shifts, cycle((ORANGE, GREEN, BLUE)), strict=False):
        places = np.searchsorted(sizes, own["size"]) + shift
        axes.plot(places, own[column].astype(float), "o-", color=colour, markersize=4, label=f"{budget:g} s")
        if "low" in own:
            axes.vlines(places, own.low.astype(float), own.high.astype(float), colour, alpha=0.5)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_xticks(range(len(sizes)), map(str, sizes))
    axes.set(title=title, xlabel="Instances in the case base", xlim=(-0.4, len(sizes) - 0.6))
    axes.grid(axis="y")


def _finished(figure: Figure, title: str) -> Figure:
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, title="Tuning for each instance", loc="outside lower center", ncols=3)
    figure.suptitle(title)
    return figure
