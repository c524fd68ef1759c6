"""The second paper's study: selectors for bin packing, trained with runs missing."""

from functools import partial
from pathlib import Path
from typing import Any

from app.studies.journal import Progress, open_journal, preset_named
from app.studies.missing_values import plots, tables
from app.studies.missing_values.experiment import Preset, instance_sets, trials
from app.studies.missing_values.mechanisms import MECHANISMS
from app.studies.output import publish

PRESETS = {
    "paper": Preset(instances=1000, generations=100, percents=(10, 25, 50, 75), replications=3),
    "tiny": Preset(instances=16, generations=3, percents=(50,), replications=1, classifiers=("knn", "tree")),
}


def run(
    out: Path, preset: str = "paper", seed: int = 0, progress: Progress = lambda *step: None
) -> dict[str, Any]:
    """Writes tables and plots to `out`, carrying on from any steps that an earlier run left there."""
    plan = preset_named(preset, PRESETS)
    about: dict[str, Any] = {"study": "missing-values", "preset": preset, "seed": seed}
    with open_journal(out, **about) as journal:
        sets = instance_sets(plan, seed, journal, progress)
        fits = trials(plan, sets, seed, journal, progress)
    test = sets[-1]
    results = {
        **{f"Accuracy, {name}": tables.by_training_set(fits, name, "accuracy", 1) for name in MECHANISMS},
        **{f"Bin usage, {name}": tables.by_training_set(fits, name, "usage", 2) for name in MECHANISMS},
        "Bin usage of the heuristics": tables.heuristics(test),
        "Bin usage of auto and the best classifier": tables.auto_against_the_best(fits),
    }
    boxes = {
        f"usage-{share}-missing": partial(plots.box_plots, fits, test, share) for share in (0, *plan.percents)
    }
    return publish(out, about, results, {**boxes, "usage-decline": partial(plots.decline, fits, test)})
