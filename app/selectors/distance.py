"""Euclidean distance between instances, and the search for the nearest."""

import warnings
from copy import copy

import numpy as np
from scipy.spatial import cKDTree

from app.stats.arrays import Bools, Floats, Ints

# A k-d tree beats a scan only for many points in few dimensions.
TREE_POINTS, TREE_DIMENSIONS = 500, 16
MOST_CATEGORIES = 64
# Far means more than this many widths of the base outside it, in some feature.
FAR = 1.0


class Index:
    """Instances by position. Unknown numbers take the median; two different categories are 1 apart."""

    def __init__(self, features: Floats, categorical: Bools, scaled: bool) -> None:
        self._numeric = np.flatnonzero(~categorical)
        numbers = features[:, self._numeric]
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            self._centre = np.nan_to_num(np.nanmedian(numbers, axis=0))
            spread = np.nan_to_num(np.nanstd(numbers, axis=0))
        varies = spread > 1e-12 * np.abs(self._centre)
        self._scale = np.where(varies, spread, np.inf) if scaled else np.ones(len(spread))
        self._bound(numbers)
        pairs = [
            (column, code) for column in np.flatnonzero(categorical) for code in _common(features[:, column])
        ]
        self._columns, self._codes = np.array(pairs, np.intp).reshape(-1, 2).T
        points = self.embed(features)
        use_tree = len(points) > TREE_POINTS and points.shape[1] <= TREE_DIMENSIONS
        self._tree = cKDTree(points) if use_tree else None
        self._in_tree = len(points) if use_tree else 0
        self._scan(points[self._in_tree :])
        self.added = 0

    def __len__(self) -> int:
        return self._in_tree + len(self._scanned)

    def extended(self, features: Floats) -> "Index":
        """With more instances at the end, on the same scale. Cheap, while they are few."""
        index = copy(self)
        index._scan(np.vstack([self._scanned, self.embed(features)]))
        index._bound(np.vstack([self._low, self._high, features[:, self._numeric]]))
        index.added += len(features)
        return index

    def embed(self, features: Floats) -> Floats:
        points = (features.take(self._numeric, axis=1) - self._centre) / self._scale
        points[np.isnan(points)] = 0.0
        if len(self._columns):
            return np.hstack([points, (features[:, self._columns] == self._codes) * 0.5**0.5])
        return points if points.shape[1] else np.zeros((len(points), 1))

    def nearest(self, features: Floats, count: int) -> tuple[Floats, Ints]:
        """The distances and positions of up to `count` neighbours of each row, nearest first."""
        points = self.embed(features)
        found = []
        if self._tree is not None:
            found.append(self._tree.query(points, range(1, count + 1)))
            if not len(self._scanned):
                return found[0]
        parts = [self._by_scan(points[start : start + 256], count) for start in range(0, len(points), 256)]
        found.append(parts[0] if len(parts) == 1 else tuple(map(np.vstack, zip(*parts, strict=True))))
        distance, position = (np.concatenate(side, axis=1) for side in zip(*found, strict=True))
        order = np.lexsort((position, distance))[:, :count]
        rows = np.arange(len(points))[:, None]
        return distance[rows, order], position[rows, order]

    def far_outside(self, features: Floats) -> list[tuple[int, int]]:
        """The rows that lie far outside the base, each with a feature in which it does."""
        numbers = features.take(self._numeric, axis=1)
        outside = (numbers < self._far_below) | (numbers > self._far_above)
        rows = dict.fromkeys(outside.nonzero()[0].tolist())
        return [(row, int(self._numeric[outside[row].argmax()])) for row in rows]

    def _bound(self, numbers: Floats) -> None:
        self._low = np.fmin.reduce(numbers, axis=0, initial=np.nan)
        self._high = np.fmax.reduce(numbers, axis=0, initial=np.nan)
        margin = FAR * np.where(self._high > self._low, self._high - self._low, np.abs(self._high))
        self._far_below, self._far_above = self._low - margin, self._high + margin

    def _scan(self, points: Floats) -> None:
        self._scanned = points
        self._half_norms = (points**2).sum(axis=1) / 2

    def _by_scan(self, points: Floats, count: int) -> tuple[Floats, Ints]:
        if len(self._scanned) > count:
            closeness = self._half_norms - points @ self._scanned.T
            position = np.argpartition(closeness, count, axis=1)[:, :count]
        else:
            position = np.tile(np.arange(len(self._scanned)), (len(points), 1))
        offsets = self._scanned[position] - points[:, None]
        return np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets)), position + self._in_tree


def _common(codes: Floats) -> Floats:
    values, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    return values[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
