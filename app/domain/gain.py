"""A gain over a baseline, with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Gain:
    """The share of the baseline's cost that is saved (0.4 is 40%), with a 95% interval."""

    mean: float
    low: float
    high: float
