"""A model's structure as arrays, and its features, whichever solver read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.stats.arrays import Bools, Floats

INFINITE = 1e20
SIZES = ("rows", "columns", "nonzeros", "integers", "binaries", "free_columns", "equalities", "density")
EXTRAS = (
    "maximise",
    "semi_continuous",
    "quadratic_terms",
    "quadratic_constraints",
    "sos_constraints",
    "general_constraints",
    "lazy_constraints",
    "extra_objectives",
)
SAMPLES = ("coefficient", "rhs", "objective", "range", "row_length", "column_length", "tightness")
STATISTICS: dict[str, Callable[[Any], Any]] = {"mean": np.mean, "sd": np.std, "min": np.min, "max": np.max}
FEATURES = (*SIZES, *EXTRAS, *(f"{sample}_{statistic}" for sample in SAMPLES for statistic in STATISTICS))


@dataclass(frozen=True)
class Structure:
    values: Floats
    """The constraints' non-zero coefficients."""
    value_rows: NDArray[np.integer]
    column_lengths: NDArray[np.integer]
    rhs: Floats
    equality: Bools
    objective: Floats
    lower: Floats
    upper: Floats
    integer: Bools
    extras: dict[str, float] = field(default_factory=dict)
    """Those of `EXTRAS` that the reader can count; the rest are zero."""

    def features(self) -> dict[str, float]:
        rows, columns = len(self.rhs), len(self.objective)
        bounded = (self.lower > -INFINITE) & (self.upper < INFINITE)
        sizes = (
            rows,
            columns,
            len(self.values),
            self.integer.sum(),
            (self.integer & (self.lower >= 0) & (self.upper <= 1)).sum(),
            ((self.lower <= -INFINITE) & (self.upper >= INFINITE)).sum(),
            self.equality.sum(),
            len(self.values) / max(rows * columns, 1),
        )
        limited = np.abs(self.rhs) < INFINITE
        weights = np.bincount(self.value_rows, np.abs(self.values), rows)
        weighed = limited & (weights > 0)
        samples = (
            self.values,
            self.rhs[limited],
            self.objective[(self.objective != 0) & (np.abs(self.objective) < INFINITE)],
            self.upper[bounded] - self.lower[bounded],
            np.bincount(self.value_rows, minlength=rows),
            self.column_lengths,
            np.abs(self.rhs[weighed]) / weights[weighed],
        )
        summary = (of(sample) if sample.size else 0 for sample in samples for of in STATISTICS.values())
        values = (*sizes, *(self.extras.get(name, 0) for name in EXTRAS), *summary)
        # Rounded, so that the order of summing does not tell one reader's features from the other's.
        return {name: float(f"{value:.12g}") + 0.0 for name, value in zip(FEATURES, values, strict=True)}
