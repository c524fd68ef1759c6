"""How far to look beyond the nearest neighbours. Noisy runs call for more smoothing than clean ones."""

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.distance import cdist

from app.selectors.learning.effects import Effects
from app.selectors.learning.sample import Sample
from app.selectors.learning.trees import Neighbours
from app.stats.arrays import Floats

LANDMARKS = 100
UNSMOOTHED, WIDER, _ = np.eye(3)
SURE = 3.0
"""In standard errors."""


def versions(scores: Floats, neighbours: Neighbours, sample: Sample, random: np.random.Generator) -> Floats:
    """The scores as they are, averaged over neighbours' neighbours, and as a smooth function of features."""
    wider = neighbours.around(neighbours.around(scores))
    return np.stack([scores, wider, _kernel_ridge(scores, sample, random)], axis=-1)


def _kernel_ridge(scores: Floats, sample: Sample, random: np.random.Generator) -> Floats:
    """The fitted values, with a Gaussian kernel on a few landmark rows (the Nyström method)."""
    landmarks = random.permutation(sample.rows)[:LANDMARKS]
    distance = cdist(sample.points, sample.points[landmarks], "sqeuclidean")
    kernel = np.exp(-distance / (distance.mean() or 1))
    weighted, mean = kernel.T * sample.row_weight, np.average(scores, axis=0, weights=sample.row_weight)
    normal = weighted @ kernel + kernel[landmarks] + 1e-6 * np.eye(len(landmarks))
    return mean + kernel @ np.linalg.solve(normal, weighted @ (scores - mean))


def best_blend(sample: Sample, effects: Effects, predicted: Floats) -> Floats:
    """The shares of the versions that best tell a row's configurations apart.

    `predicted` has each cell's held-out scores less its row's mean, or NaN where it has none.
    """
    cells = np.flatnonzero(~np.isnan(predicted[:, 0]))
    if not len(cells):
        return UNSMOOTHED
    row = sample.row[cells]
    table = np.column_stack([predicted[cells], (sample.level - effects.expected)[cells]])
    sizes = np.bincount(row)[row, None]
    table -= (sizes > 1) * np.column_stack([np.bincount(row, column)[row] for column in table.T]) / sizes
    table *= np.sqrt(sample.weight[cells, None])
    shares = nnls(table[:, :-1], table[:, -1])[0]
    return shares / shares.sum() if shares.any() else UNSMOOTHED


def hedged(blend: Floats, lead: float) -> Floats:
    """The less surely per-instance choice saves cost, the more neighbours have to agree on a choice."""
    sure = np.clip(lead / SURE, 0, 1)
    return sure * blend + (1 - sure) * WIDER
