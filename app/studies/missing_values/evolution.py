"""Bin-packing instances evolved until one heuristic is strictly the best on them."""

import numpy as np

from app.families.bin_packing import CAPACITY, LONGEST, random_items
from app.families.bin_packing.heuristics import HEURISTICS, assign, usage
from app.stats.arrays import Floats, Ints

MUTATED_ITEMS = 3
# Lines of descent evolved at once. Many end without a winner.
LINES = 500


def evolve(target: int, count: int, generations: int, rng: np.random.Generator) -> Ints:
    """Instances on which this heuristic needs fewer bins than any other. No two are related."""
    found: list[Ints] = []
    while len(found) < count:
        items = _climb(random_items(LINES, rng), target, generations, rng)
        table = usages(items)
        found.extend(items[table[:, target] > np.delete(table, target, axis=1).max(axis=1)])
    return np.array(found[:count])


def usages(items: Ints) -> Floats:
    """Instances by heuristics."""
    return np.column_stack([usage(items, CAPACITY, assign(items, CAPACITY, name)) for name in HEURISTICS])


def _climb(items: Ints, target: int, generations: int, rng: np.random.Generator) -> Ints:
    """A (1+1) evolution of every instance at once: a mutant replaces its parent unless it is less fit."""
    items = items.astype(np.int16)
    fitness = _lead(items, target)
    lines = np.arange(len(items))[:, None]
    shape = len(items), MUTATED_ITEMS
    for _ in range(generations):
        mutants = items.copy()
        mutants[lines, rng.integers(items.shape[1], size=shape)] = rng.integers(1, LONGEST + 1, shape)
        lead = _lead(mutants, target)
        fitter = lead >= fitness
        items[fitter], fitness[fitter] = mutants[fitter], lead[fitter]
    return items


def _lead(items: Ints, target: int) -> Floats:
    """How many bins the target saves over its nearest rival."""
    bins = np.column_stack([_bins(items, name) for name in HEURISTICS])
    return np.delete(bins, target, axis=1).min(axis=1) - bins[:, target]


def _bins(items: Ints, heuristic: str) -> Floats:
    """The last bin counts by how full it is, which gives the search a slope between whole numbers."""
    bins = assign(items, CAPACITY, heuristic)
    last = bins.max(axis=1)
    return last + (items * (bins == last[:, None])).sum(axis=1) / CAPACITY
