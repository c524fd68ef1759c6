"""What a run costs: PAR-k, with runs that were stopped early left as lower bounds."""

import numpy as np

from app.domain.family import Kpi
from app.stats.arrays import Bools, Floats

# A solver stops a little short of its limit, and logs round the figure.
REACHED = 0.99


def penalised(kpi: Kpi, value: Floats, finished: Bools, capped: Bools) -> tuple[Floats, Bools, Bools]:
    """Each run's cost (lower is better), whether it is only a lower bound, and whether it is a penalty.

    `value` is the KPI, or NaN where none was measured. A run that is neither finished nor capped failed.
    """
    if kpi.direction == "max":
        # A capped run still achieved its score, but it may not outrank the worst finished one.
        censored = np.zeros_like(finished)
        return np.where(finished, -value, _worse_than(-value[finished], 1.0)), censored, ~finished
    if kpi.cutoff is None:
        censored = capped & ~np.isnan(value)
        kept = finished | censored
        return np.where(kept, value, _worse_than(value[kept], kpi.penalty - 1)), censored, ~kept
    censored = capped & (value < kpi.cutoff * REACHED)
    kept = censored | (finished & (value <= kpi.cutoff))
    return np.where(kept, value, kpi.cutoff * kpi.penalty), censored, ~kept


def _worse_than(costs: Floats, times: float) -> float:
    """The price of a failure in a family with no cutoff to derive one from."""
    if not costs.size:
        return 1.0
    worst = float(costs.max())
    return worst + max(times, 1.0) * (max(abs(worst), float(np.ptp(costs))) or 1.0)
