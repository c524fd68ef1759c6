"""Filling in the runs that were not made."""

import numpy as np

from app.stats.arrays import Bools, Floats

PRIOR_PAIRS = 30
"""The covariance of two configurations is trusted once about this many rows have both."""


class Filler:
    """Predicts a row's missing runs from how its own runs differ from what was expected of them.

    Configurations that tend to surprise together, such as variants of one algorithm, inform each other most.
    """

    def __init__(self, seen: Bools) -> None:
        self._seen = seen
        self._pairs = seen.T.astype(float) @ seen
        sizes = seen.sum(axis=1)
        groups = (np.flatnonzero(sizes == size) for size in np.unique(sizes[sizes < seen.shape[1]]))
        self._groups = [(rows[:, None], np.nonzero(seen[rows])[1].reshape(len(rows), -1)) for rows in groups]

    def filled(self, table: Floats, expected: Floats) -> Floats:
        surprise = np.where(self._seen, table - expected, 0)
        covariance = self._covariance(surprise)
        pull = np.zeros(table.shape)
        for rows, columns in self._groups:
            among = covariance[columns[:, :, None], columns[:, None, :]]
            pull[rows, columns] = np.linalg.solve(among, surprise[rows, columns][..., None])[..., 0]
        return np.where(self._seen, table, expected + pull @ covariance)

    def _covariance(self, surprise: Floats) -> Floats:
        """Shrunk toward one variance and one correlation for all."""
        products, same = surprise.T @ surprise, np.eye(surprise.shape[1], dtype=bool)
        variance = max(products[same].sum() / self._pairs[same].sum(), 1e-12)
        shared = np.clip(products[~same].sum() / (self._pairs[~same].sum() + 1), 0, 0.9 * variance)
        covariance = (products + PRIOR_PAIRS * np.where(same, variance, shared)) / (self._pairs + PRIOR_PAIRS)
        sizes, axes = np.linalg.eigh(covariance)
        return axes * np.maximum(sizes, 0.1 * variance) @ axes.T
