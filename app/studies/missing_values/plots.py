"""The paper's notched box plots, and how usage falls as runs go missing."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator, PercentFormatter

from app.families.bin_packing.heuristics import HEURISTICS
from app.stats.arrays import Floats
from app.studies.missing_values.experiment import Instances
from app.studies.missing_values.mechanisms import MECHANISMS
from app.studies.missing_values.tables import picked_on_validation
from app.studies.output import BLUE, GREEN, GREY, ORANGE, PINK

TREATMENTS = {
    "available": ("Best of the available runs", ORANGE),
    "complete": ("Complete cases", GREEN),
    "median": ("Median imputation", PINK),
}


def box_plots(trials: pd.DataFrame, test: Instances, percent: int) -> Figure:
    """The first replication under MCAR, with a panel for each treatment."""
    shown = trials[(trials.mechanism == "MCAR") & (trials.percent == percent) & (trials.replication == 0)]
    auto = shown[shown.selector == "auto"].usages.item()
    treatments = list(TREATMENTS) if percent else ["available"]
    figure = Figure((3 + 3 * len(treatments), 5))
    panels = figure.subplots(1, len(treatments), sharex=True, sharey=True, squeeze=False)[0]
    for axes, treatment in zip(panels, treatments, strict=True):
        title, colour = TREATMENTS[treatment]
        rivals = shown[(shown.treatment == treatment) & (shown.selector != "auto")]
        samples = [*test.usage.T, *rivals.usages, auto]
        _boxes(axes, samples, [GREY] * len(HEURISTICS) + [colour] * len(rivals) + [BLUE])
        axes.axvline(np.median(test.usage, axis=0).max(), color=GREY, linestyle="--", linewidth=0.9, zorder=1)
        axes.set_yticks(range(len(samples)), [*HEURISTICS, *rivals.selector, "auto"])
        axes.set(title=title if percent else "", xlabel="Bin usage on the test set")
    panels[0].invert_yaxis()
    figure.supxlabel("Dashed: the best heuristic's median. Outliers are not drawn.", size=9, color="dimgrey")
    figure.suptitle(
        f"{percent}% of training runs missing by chance" if percent else "No training runs missing"
    )
    return figure


def decline(trials: pd.DataFrame, test: Instances) -> Figure:
    figure = Figure((11, 4.4))
    panels = figure.subplots(1, len(MECHANISMS), sharey=True)
    for axes, (mechanism, title) in zip(panels, MECHANISMS.items(), strict=True):
        own = trials[trials.mechanism == mechanism]
        for treatment, (label, colour) in TREATMENTS.items():
            _line(
                axes, own[(own.treatment == treatment) & (own.selector != "auto")], f"{label} (mean)", colour
            )
        _line(axes, picked_on_validation(own), "Best classifier and treatment on validation data", "black")
        _line(axes, own[own.selector == "auto"], "auto", BLUE, width=2.6)
        axes.axhline(test.usage.mean(axis=0).max(), color=GREY, linestyle="--", label="Best single heuristic")
        axes.set(title=title, xlabel="Training runs missing", xticks=own.percent.unique())
        axes.xaxis.set_major_formatter(PercentFormatter(decimals=0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
        axes.grid(axis="y")
    panels[0].yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    panels[0].set_ylabel("Mean bin usage on the test set")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle("Bin usage as training runs go missing")
    return figure


def _boxes(axes: Axes, samples: list[Floats], colours: list[str]) -> None:
    drawn = axes.boxplot(
        samples,
        positions=range(len(samples)),
        orientation="horizontal",
        notch=True,
        patch_artist=True,
        widths=0.65,
        manage_ticks=False,
        medianprops={"color": "black"},
        whiskerprops={"color": GREY},
        showcaps=False,
        showfliers=False,
    )
    for box, colour in zip(drawn["boxes"], colours, strict=True):
        box.set(facecolor=colour, edgecolor="none", alpha=0.8)
    axes.xaxis.set_major_locator(MultipleLocator(0.05))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _line(axes: Axes, trials: pd.DataFrame, label: str, colour: str, width: float = 1.4) -> None:
    axes.plot(trials.groupby("percent").usage.mean(), "o-", label=label, color=colour, lw=width, markersize=4)
