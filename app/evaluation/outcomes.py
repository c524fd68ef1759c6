"""What came of a choice for each instance, looked up in the runs that were made."""

from dataclasses import dataclass, replace

import numpy as np

from app.selectors.evidence import Evidence
from app.selectors.portfolio import relevant_rows
from app.stats.arrays import Floats, Ints

NO_CHOICE = -1


@dataclass(frozen=True)
class Outcomes:
    """One entry for each instance, and NaN where the runs do not tell."""

    cost: Floats
    kpi: Floats
    """Unpenalised, and negated like the cost if it is maximised."""
    timeouts: Floats
    bound: Floats
    """The least that the cost can be, where every run was stopped early."""


class Results:
    """Each instance's runs in its most relevant context."""

    def __init__(self, evidence: Evidence) -> None:
        self.rows = relevant_rows(evidence)
        self._configurations = evidence.configurations
        self._cells = cells = evidence.cells
        self._keys = cells.row * evidence.configurations + cells.configuration
        cutoff = evidence.kpi.cutoff if evidence.kpi.direction == "min" else None
        unpenalised = np.where(evidence.penalised, np.nan if cutoff is None else cutoff, evidence.cost)
        self._kpi = replace(evidence, cost=unpenalised).cells.cost
        self._timeouts = replace(evidence, cost=evidence.penalised.astype(float)).cells.cost

    def of(self, chosen: Ints) -> Outcomes:
        wanted = self.rows * self._configurations + chosen
        cell = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
        run = (self._keys[cell] == wanted) & (chosen != NO_CHOICE)
        known = run & ~self._cells.censored[cell]
        return Outcomes(
            cost=np.where(known, self._cells.cost[cell], np.nan),
            kpi=np.where(known, self._kpi[cell], np.nan),
            timeouts=np.where(known, self._timeouts[cell], np.nan),
            bound=np.where(run & ~known, self._cells.cost[cell], np.nan),
        )

    def always(self, configuration: int) -> Ints:
        return np.full(len(self.rows), configuration)

    def oracle(self) -> Ints:
        """The cheapest of the configurations that were run on each instance."""
        cells = self._cells
        order = np.lexsort((cells.cost, cells.censored, cells.row))
        return cells.configuration[order[np.searchsorted(cells.row, self.rows)]]
