"""Levels: costs on a scale where hardness, machine speed and a configuration's effect add up."""

from dataclasses import dataclass

import numpy as np

from app.domain.family import Kpi
from app.selectors.evidence import Evidence
from app.stats.arrays import Floats

# Timeouts are rare events, so that local means of PAR-2 are steadier than those of PAR-10.
STEADY_PENALTY = 2.0


@dataclass(frozen=True)
class Scale:
    """A logarithm that is linear below `unit`, so that it takes zero and negative costs too."""

    kpi: Kpi
    unit: float
    lowest: float
    highest: float

    @classmethod
    def of(cls, evidence: Evidence) -> "Scale":
        finished = np.sort(evidence.cost[~evidence.penalised & ~evidence.censored])
        size = float(np.abs(finished).mean()) or 1.0
        one_sign = finished[0] >= 0 or finished[-1] <= 0
        unit = size * (2e-3 if one_sign else 10)
        return cls(evidence.kpi, unit, float(finished[0]), float(evidence.cost.max()))

    def level(self, cost: Floats) -> Floats:
        return np.arcsinh(cost / self.unit)

    def cost(self, level: Floats) -> Floats:
        return np.sinh(level) * self.unit

    def plausible_cost(self, level: Floats) -> Floats:
        """For a predicted level: within the costs that were seen."""
        return np.clip(self.cost(level), self.lowest, self.highest)

    def steady(self, cost: Floats) -> Floats:
        """The cost with a milder penalty for a timeout."""
        cutoff, penalty = self.kpi.cutoff, self.kpi.penalty
        if cutoff is None or self.kpi.direction == "max" or penalty <= STEADY_PENALTY:
            return cost
        return np.minimum(cost, cutoff + (cost - cutoff) * (STEADY_PENALTY - 1) / (penalty - 1))
