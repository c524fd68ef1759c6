"""Finds runs whose optimum disagrees with the other runs of the same model."""

import numpy as np

from app.stats.arrays import Bools, Floats, Ints

# Feasibility tolerances alone move an optimum by about this share.
ROUNDING = 1e-5


def disagreeing(
    model: Ints,
    configuration: Ints,
    objective: Floats,
    gap: Floats | float,
    absolute_gap: Floats | float = 0.0,
    trusted: int | None = None,
) -> Bools:
    """For each solved run, whether it is outvoted on its model's optimum, beyond the gap tolerances.

    Each configuration has one vote. The trusted one (the default) breaks ties and is never outvoted; in
    any other tie both sides are.
    """
    wrong = np.zeros(len(model), bool)
    if not len(model):
        return wrong
    tolerance = (gap + ROUNDING) * np.abs(objective) + absolute_gap + ROUNDING
    order = np.argsort(model, kind="stable")
    starts = np.flatnonzero(np.diff(model[order], prepend=-1))
    spread = np.maximum.reduceat(objective[order], starts) - np.minimum.reduceat(objective[order], starts)
    ends = np.append(starts[1:], len(order))
    for group in np.flatnonzero(spread > np.maximum.reduceat(tolerance[order], starts)):
        runs = order[starts[group] : ends[group]]
        # A sample of the values is enough to find the majority's.
        values = np.unique(np.sort(objective[runs])[:: len(runs) // 100 + 1])
        agree = np.abs(objective[runs] - values[:, None]) <= tolerance[runs].max()
        voters = [set(configuration[runs][row].tolist()) for row in agree]
        votes = np.array([len(ones) + 0.5 * (trusted in ones) for ones in voters])
        wrong[runs] = ~agree[votes == votes.max()].all(axis=0)
    return wrong & (configuration != trusted)
