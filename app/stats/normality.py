"""The first paper's interval for a mean: Student's t, t after Box-Cox, or the bootstrap."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special, stats
from statsmodels.stats.diagnostic import lilliefors, normal_ad

from app.stats.arrays import Floats

ALPHA = 0.05
RESAMPLES = 9999
# Lilliefors' test needs this many values. Fewer can show no departure from normality.
TESTABLE = 4
# An unbounded search for the power can run off on a handful of values.
POWERS = (-5.0, 5.0)


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float
    method: Literal["t", "box-cox", "bootstrap"]

    @property
    def significant(self) -> bool:
        return self.low > 0 or self.high < 0


def looks_normal(sample: Floats) -> bool:
    """Whether none of the Lilliefors, Shapiro-Wilk and Anderson-Darling tests rejects normality."""
    if len(sample) < TESTABLE or np.ptp(sample) <= 1e-12 * np.abs(sample).max():
        return True
    standard = stats.zscore(sample)
    return bool(min(test(standard)[1] for test in (lilliefors, stats.shapiro, normal_ad)) >= ALPHA)


def interval(sample: Floats, seed: int = 0) -> Interval:
    """At 95%, from two or more values. Box-Cox's, transformed back, is centred nearer the median."""
    mean = float(sample.mean())
    if looks_normal(sample):
        return Interval(mean, *_student(sample), "t")
    if ends := _box_cox(sample):
        return Interval(mean, *ends, "box-cox")
    result = stats.bootstrap((sample,), np.mean, n_resamples=RESAMPLES, method="percentile", rng=seed)
    low, high = result.confidence_interval
    return Interval(mean, float(low), float(high), "bootstrap")


def _student(sample: Floats) -> tuple[float, float]:
    margin = special.stdtrit(len(sample) - 1, 1 - ALPHA / 2) * sample.std(ddof=1) / len(sample) ** 0.5
    return float(sample.mean() - margin), float(sample.mean() + margin)


def _box_cox(sample: Floats) -> tuple[float, float] | None:
    """None if the transformed sample is not normal either. Values that are not all positive are shifted."""
    shift = 0.0 if sample.min() > 0 else 0.1 * np.ptp(sample) - sample.min()
    scale = np.median(sample + shift)
    positive = (sample + shift) / scale
    power = np.clip(stats.boxcox_normmax(positive, method="mle"), *POWERS)
    transformed = special.boxcox(positive, power)
    low, high = special.inv_boxcox(_student(transformed), power) * scale - shift
    return (float(low), float(high)) if looks_normal(transformed) and np.isfinite(low + high) else None
