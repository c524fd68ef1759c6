"""An ASlib scenario under the usual protocol: its own folds, pooled, with PAR-10 and no feature costs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.evaluation.comparison import MAIN, Progress, evaluate
from app.evaluation.report import Evaluation
from app.importers.aslib import read_scenario
from app.selectors.contract import Choice, Chooser, Constant
from app.selectors.evidence import Evidence


def evaluate_scenario(
    folder: Path,
    selectors: Sequence[str] = MAIN,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> Evaluation:
    scenario = read_scenario(folder)
    return evaluate(scenario.evidence, selectors, scenario.folds, seed, progress, single_best)


def single_best(evidence: Evidence, seed: int) -> Chooser:
    """The algorithm with the lowest mean cost on the training folds."""
    algorithms, position, runs = np.unique(
        evidence.cells.configuration, return_inverse=True, return_counts=True
    )
    best = algorithms[np.argmin(np.bincount(position, evidence.cells.cost) / runs)]
    return Constant(Choice(int(best), "family-best", "It has the lowest mean cost."))
