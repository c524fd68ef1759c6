"""Features as trees take them, and whether an instance is like any in the base."""

from dataclasses import dataclass

import numpy as np

from app.selectors.distance import FAR
from app.stats.arrays import Bools, Floats, Ints

MOST_CATEGORIES = 32
# Among a hundred heavy-tailed features, an ordinary instance is often extreme in a few.
FAR_SHARE = 0.1
# With this many in the base, instances whose features are all unknown are a kind of their own.
ENOUGH_BLANK = 5
RARELY_NEW = 0.05


@dataclass(frozen=True)
class Encoding:
    """Numbers that vary, with the median where unknown, then a 0 or 1 for each common category."""

    numeric: Ints
    median: Floats
    category_columns: Ints
    category_codes: Floats

    @classmethod
    def of(cls, features: Floats, categorical: Bools) -> "Encoding":
        varies = np.fmax.reduce(features) > np.fmin.reduce(features)
        numeric = np.flatnonzero(varies & ~categorical)
        common = [_common(features[:, column]) for column in np.flatnonzero(categorical)]
        return cls(
            numeric,
            np.array([np.nanmedian(features[:, column]) for column in numeric]),
            np.repeat(np.flatnonzero(categorical), np.array([len(codes) for codes in common], np.intp)),
            np.concatenate([np.empty(0), *common]),
        )

    def encode(self, features: Floats) -> Floats:
        numbers = features.take(self.numeric, axis=1)
        numbers = np.where(np.isnan(numbers), self.median, numbers)
        if not len(self.category_codes):
            return numbers
        return np.hstack([numbers, features[:, self.category_columns] == self.category_codes])


def ranked(values: Floats) -> Floats:
    """Each column's ranks, between 0 and 1."""
    ranks = np.empty(values.shape)
    for column, value in enumerate(values.T):
        _, inverse, counts = np.unique(value, return_inverse=True, return_counts=True)
        ranks[:, column] = (np.cumsum(counts) - counts / 2)[inverse]
    return ranks / len(values)


@dataclass(frozen=True)
class Range:
    """What the base has seen. An instance is far outside it by whole widths of a feature's range."""

    low: Floats
    high: Floats
    tolerated: int
    knows_blank: bool

    @classmethod
    def of(cls, features: Floats, categorical: Bools) -> "Range":
        low, high = np.fmin.reduce(features), np.fmax.reduce(features)
        margin = FAR * np.where(high > low, high - low, np.abs(high))
        low, high = low - margin, high + margin
        for column in np.flatnonzero(categorical):
            # A category never seen has code -1. That is no surprise where many were seen only once.
            once = np.sum(np.unique(features[:, column], return_counts=True)[1] == 1)
            low[column], high[column] = 0 if once <= RARELY_NEW * len(features) else -1, np.inf
        blank = int(np.isnan(features).all(axis=1).sum())
        return cls(low, high, int(FAR_SHARE * (len(low) - 1)), blank >= ENOUGH_BLANK)

    def outside(self, features: Floats) -> Bools:
        far = ((features < self.low) | (features > self.high)).sum(axis=1) > self.tolerated
        return far if self.knows_blank else far | np.isnan(features).all(axis=1)


def _common(codes: Floats) -> Floats:
    """Most frequent first, then by first appearance: the codes themselves decide nothing."""
    values, first, counts = np.unique(codes[~np.isnan(codes)], return_index=True, return_counts=True)
    order = np.lexsort((first, -counts))
    return values[order[(counts[order] > 1) & (counts[order] < len(codes))][:MOST_CATEGORIES]]
