"""The `nearest` selector, kept current case by case, and the neighbours that explain any recommendation."""

from dataclasses import dataclass

import numpy as np

from app.selectors.distance import Index
from app.selectors.evidence import Evidence
from app.selectors.nearest import best_cells, by_content
from app.services.snapshots.table import CaseTable
from app.stats.arrays import Floats, Ints

# A small index is rebuilt for each new instance. A large one keeps its scale until this many have come.
REBUILD_AFTER = 1000


@dataclass(frozen=True)
class Neighbours:
    best: Ints
    """For each instance of the table, the number of its best configuration, or -1."""
    cost: Floats
    index: Index | None
    members: Ints
    """The instance at each position of the index: those with a best configuration and a known feature."""

    @classmethod
    def empty(cls) -> "Neighbours":
        return cls(np.empty(0, np.intp), np.empty(0), None, np.empty(0, np.intp))

    def updated(self, table: CaseTable, evidence: Evidence) -> "Neighbours":
        """With the instances in the evidence, which holds all their runs, judged afresh."""
        grown = len(table.values) - len(self.best)
        best, cost = np.pad(self.best, (0, grown), constant_values=-1), np.pad(self.cost, (0, grown))
        chosen, cells = best_cells(evidence), evidence.cells
        judged = evidence.instance[cells.row[chosen]]
        new = judged[best[judged] < 0]
        best[judged], cost[judged] = table.catalogue.by_rank[cells.configuration[chosen]], cells.cost[chosen]
        new = new[~np.isnan(table.values[new]).all(axis=1)]
        if not len(new):
            return Neighbours(best, cost, self.index, self.members)
        members = np.concatenate([self.members, new])
        if self.index and len(self.index) > REBUILD_AFTER >= self.index.added + len(new):
            return Neighbours(best, cost, self.index.extended(table.features(new)), members)
        features = table.features(members)
        order = by_content(features, table.catalogue.ranks[best[members]])
        return Neighbours(
            best, cost, Index(features[order], evidence.categorical, table.scaled), members[order]
        )
