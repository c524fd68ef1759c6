"""The four online heuristics and the five features, over many instances at once."""

import numpy as np

from app.stats.arrays import Floats, Ints

HEURISTICS = ("first-fit", "best-fit", "worst-fit", "almost-worst-fit")
FEATURES = ("length", "std", "very_small", "small", "medium")
# Items of 0.1 and 0.2 must fit a bin of 0.3, although their sum in floating point is larger.
DECIMALS = 9


def assign(items: Floats | Ints, capacity: float, heuristic: str) -> Ints:
    """The bin of each item, for instances by items. Items go in order, and a tie to the first bin."""
    exact = items.dtype.kind == "i"
    instances = np.arange(len(items))
    room = np.full(items.shape, capacity, items.dtype)
    opened = np.zeros(len(items), np.intp)
    bins = np.empty(items.shape, np.intp)
    for position, item in enumerate(items.T):
        waste = room[:, : opened.max() + 1] - item[:, None]
        if not exact:
            waste = (waste / capacity).round(DECIMALS)
        # A bin that is still empty is not open yet.
        fits = (waste >= 0) & (room[:, : waste.shape[1]] < capacity)
        choice = _choose(np.where(fits, waste, -1), heuristic)
        bins[:, position] = choice = np.where(fits[instances, choice], choice, opened)
        room[instances, choice] -= item
        opened += choice == opened
    return bins


def _choose(waste: Floats | Ints, heuristic: str) -> Ints:
    """The bin to use, given the room that each would have left, which is negative if it cannot be used."""
    if heuristic == "first-fit":
        return (waste >= 0).argmax(axis=1)
    if heuristic == "best-fit":
        return np.where(waste >= 0, waste, waste.max() + 1).argmin(axis=1)
    emptiest = waste.argmax(axis=1)
    if heuristic == "worst-fit":
        return emptiest
    instances = np.arange(len(waste))
    waste[instances, emptiest] = -1
    second = waste.argmax(axis=1)
    return np.where(waste[instances, second] >= 0, second, emptiest)


def usage(items: Floats | Ints, capacity: float, bins: Ints) -> Floats:
    """Total item length over the total capacity of the bins used."""
    return items.sum(axis=1) / (bins.max(axis=1) + 1) / capacity


def features(items: Floats | Ints, capacity: float) -> Floats:
    """Lengths are in half bins, the paper's longest item. `medium` includes anything longer."""
    share = (items / capacity).round(DECIMALS)
    very_small, medium = share <= 0.15, share >= 0.35
    sizes = [very_small.mean(axis=1), (~very_small & ~medium).mean(axis=1), medium.mean(axis=1)]
    return np.column_stack([2 * share.mean(axis=1), 2 * share.std(axis=1), *sizes])
