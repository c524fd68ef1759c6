"""Where each instance's cases are, so that a write need not read all the others."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from app.services.snapshots.table import Cases, CaseTable

# The latest cases are scanned, until there are this many.
MOST_SCANNED = 20_000


@dataclass(frozen=True)
class Runs:
    indexed: csr_array
    """By instance and case, for the table as it once was."""

    @classmethod
    def of(cls, table: CaseTable, before: "Runs | None") -> "Runs":
        count = len(table.cases)
        if before and count - before.indexed.shape[1] <= MOST_SCANNED:
            return before
        places = (table.cases["instance"], np.arange(count, dtype=np.int32))
        return cls(csr_array((np.ones(count, bool), places), shape=(len(table.values), count)))

    def with_instances_of(self, table: CaseTable, some: Cases) -> Cases:
        """All the table's cases on the instances that these were run on, in the table's order."""
        instances, (known, count) = np.unique(some["instance"]), self.indexed.shape
        earlier = np.sort(self.indexed[instances[instances < known]].indices)
        latest = table.cases[count:]
        return np.concatenate([table.cases[earlier], latest[np.isin(latest["instance"], instances)]])
