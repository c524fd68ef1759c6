"""Intervals for a gain measured on pairs of runs."""

import numpy as np
from scipy.special import stdtrit

from app.domain.gain import Gain
from app.stats.arrays import Floats


def paired_gain(baseline: Floats, chosen: Floats, level: float = 0.95) -> Gain | None:
    """The share of total cost saved, from one pair of costs for each instance; None for fewer than two.

    The interval is the jackknife's, with Student's t: it stays wide where one timeout makes all the gain.
    """
    if len(baseline) < 2 or not baseline.sum():
        return None
    saved, total = baseline - chosen, abs(float(baseline.sum()))
    mean = float(saved.sum()) / total
    rest = np.abs(baseline.sum() - baseline)
    without_each = (saved.sum() - saved) / np.where(rest > 0, rest, total)
    margin = float(stdtrit(len(saved) - 1, (1 + level) / 2) * without_each.std() * (len(saved) - 1) ** 0.5)
    return Gain(mean, mean - margin, mean + margin)
