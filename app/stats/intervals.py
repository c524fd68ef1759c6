"""Intervals for a gain measured on pairs of runs."""

import numpy as np
from scipy.special import stdtrit

from app.domain.gain import Gain
from app.stats.arrays import Floats


def paired_gain(baseline: Floats, chosen: Floats, level: float = 0.95) -> Gain | None:
    """The share of total cost saved, from one pair of costs for each instance; None for fewer than two.

    The interval is the delta method's for a ratio of means, with Student's t.
    """
    scale = abs(float(baseline.mean())) if len(baseline) > 1 else 0.0
    if not scale:
        return None
    saved = baseline - chosen
    mean = float(saved.mean()) / scale
    residual = saved - mean * np.sign(baseline.mean()) * baseline
    error = float(residual.std(ddof=1)) / len(saved) ** 0.5 / scale
    margin = float(stdtrit(len(saved) - 1, (1 + level) / 2)) * error
    return Gain(mean, mean - margin, mean + margin)
