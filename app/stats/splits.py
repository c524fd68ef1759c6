"""Folds for cross-validation that keep each instance whole."""

import numpy as np

from app.stats.arrays import Floats, Ints


def instance_ranks(instance: Ints, content: Floats) -> Ints:
    """For each row, its instance's place when instances are sorted by the content of their rows.

    The places owe nothing to the order of rows or to the instances' numbers, unless contents are equal.
    """
    order = np.lexsort(content.T) if content.shape[1] else np.arange(len(instance))
    _, first, inverse = np.unique(instance[order], return_index=True, return_inverse=True)
    ranks = np.empty(len(instance), np.intp)
    ranks[order] = np.argsort(np.argsort(first))[inverse]
    return ranks


def instance_folds(instance: Ints, content: Floats, count: int, seed: int) -> Ints:
    """Each row's fold, from 0. Folds are of equal size in instances, so few instances give fewer folds.

    `content` has one line for each row, such as its features, and tells instances apart.
    """
    ranks = instance_ranks(instance, content)
    return np.random.default_rng(seed).permutation(ranks.max(initial=-1) + 1)[ranks] % count
