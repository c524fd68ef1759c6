"""What a run owes to its instance and its context, and not to its configuration."""

from dataclasses import replace

import numpy as np
from scipy.optimize import nnls

from app.selectors.evidence import Evidence
from app.selectors.learning.effects import effects_of
from app.selectors.learning.sample import Sample, sample_of
from app.selectors.learning.trees import out_of_bag
from app.stats.arrays import Floats

LEAST_ROWS = 12


def prepared(evidence: Evidence, random: np.random.Generator) -> Sample | None:
    """A sample with every context at the speed of the most relevant one, and with its rows' hardness."""
    sample = sample_of(evidence, random)
    if sample is None:
        return None
    # Only effects seen within rows are taken off, so that easy instances are credited to the features.
    shared = np.bincount(sample.row)[sample.row] > 1
    effect = effects_of(sample.with_cells(shared)).mean if shared.any() else np.zeros(len(sample.usable))
    level = np.bincount(sample.row, sample.level - effect[sample.configuration]) / np.bincount(sample.row)
    context = np.unique(sample.context, return_inverse=True)[1]
    usual = np.bincount(context, level) / np.bincount(context)
    hardness = np.full(sample.rows, usual[0])
    complete = len(sample.row) == sample.rows * np.count_nonzero(sample.counts)
    if not complete and sample.rows >= LEAST_ROWS and sample.points.size:
        hardness += _explained(sample.points, level - usual[context], random)
    return replace(sample, level=sample.level - (usual - usual[0])[context[sample.row]], hardness=hardness)


def _explained(points: Floats, level: Floats, random: np.random.Generator) -> Floats:
    """The best blend of a linear model and a forest, neither of which saw the row that it predicts."""
    centred = points - points.mean(axis=0)
    solved = np.linalg.solve(centred.T @ centred + 0.5 * np.eye(points.shape[1]), centred.T)
    leverage = np.einsum("ij,ji->i", centred, solved)
    linear = (centred @ (solved @ level) - leverage * level) / (1 - leverage)
    guesses = np.column_stack([linear, out_of_bag(points, level, random)])
    return guesses @ nnls(guesses, level)[0]
