"""The scores as a table, and as a plot of gain against budget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from app.domain.gain import Gain
from app.stats.arrays import Floats
from app.stats.intervals import paired_gain
from app.studies.output import BLUE, GREEN, ORANGE, STYLE
from benchmarks.tuning.scoring import Entry, Scores

LINES = {"campaign": ("tunebase", BLUE), "optuna": ("Optuna", ORANGE), "smac": ("SMAC3", GREEN)}


@dataclass(frozen=True)
class Line:
    """One tuner at one budget, averaged over its runs."""

    entry: Entry
    runs: Floats
    """Costs by run and instance."""
    default: Floats

    @property
    def gain(self) -> Gain:
        return paired_gain(self.default, self.runs.mean(axis=0))

    def lead(self, other: "Line") -> Gain:
        """How many points more of the default's cost it saves, from paired differences."""
        count = min(len(self.default), len(other.default))
        lead = other.runs.mean(axis=0)[:count] - self.runs.mean(axis=0)[:count]
        return paired_gain(self.default[:count], self.default[:count] - lead)


def lines(scores: Scores, entries: Sequence[Entry]) -> list[Line]:
    groups: defaultdict[tuple[str, float, float], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.label, entry.budget, entry.stopped or entry.budget].append(entry)
    default = scores.costs(scores.default)
    return [
        Line(
            group[0],
            np.array([scores.costs(entry) for entry in group]),
            default[: len(group[0].configurations)],
        )
        for _, group in sorted(groups.items())
    ]


def markdown(table: Sequence[Line]) -> str:
    """Our lines are compared with the better peer or, where no peer ran, with our best single configuration."""
    whole = [line for line in table if not line.entry.stopped]
    peers = [line for line in whole if line.entry.label in ("optuna", "smac")]
    singles = [line for line in whole if " with " not in line.entry.label]
    better = max(peers or singles, key=lambda line: line.gain.mean)
    rows = [
        "| Tuner | Solver seconds | Instances, seeds | Saved | Each run | Slower on "
        f"| Lead over {better.entry.label} |",
        "|---|---|---|---|---|---|---|",
    ]
    for line in table:
        entry = line.entry
        cells = (
            entry.label,
            f"{entry.stopped:.0f} of {entry.budget:g}" if entry.stopped else f"{entry.budget:g}",
            f"{len(line.default)}, {len(entry.seeds)}",
            _interval(line.gain),
            ", ".join(f"{1 - run.sum() / line.default.sum():.0%}" for run in line.runs),
            f"{(line.runs > line.default).sum(axis=1).mean():.3g}",
            _interval(line.lead(better)) if line is not better and entry.label.startswith("campaign") else "",
        )
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def _interval(gain: Gain) -> str:
    return f"{gain.mean:.1%} ({gain.low:.1%} to {gain.high:.1%})"


def plot(table: Sequence[Line], title: str, path: Path) -> None:
    budget = max(line.entry.budget for line in table)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(7, 4))
        axes = figure.subplots()
        for shift, (tuner, (label, colour)) in enumerate(LINES.items(), start=-1):
            if own := [line for line in table if (line.entry.label, line.entry.budget) == (tuner, budget)]:
                seconds = [(line.entry.stopped or budget) + shift * budget / 150 for line in own]
                means, margins = zip(
                    *((line.gain.mean, line.gain.high - line.gain.mean) for line in own), strict=True
                )
                axes.errorbar(seconds, means, margins, color=colour, marker="o", elinewidth=0.8, label=label)
        axes.set(title=title, xlabel="Solver seconds spent", ylabel="Saved on unseen instances")
        axes.set(xlim=(0, None), ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        axes.legend(loc="lower right")
        path.parent.mkdir(exist_ok=True)
        figure.savefig(path)
