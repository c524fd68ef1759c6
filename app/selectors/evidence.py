"""A family's cases as arrays: all that a selector sees."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.domain.family import Kpi
from app.stats.arrays import Bools, Floats, Ints
from app.stats.costs import penalised


@dataclass(frozen=True)
class Cells:
    """The runs of each (row, configuration) pair, averaged over seeds. Sorted by row, then configuration."""

    row: Ints
    configuration: Ints
    cost: Floats
    censored: Bools
    """The cost is only a lower bound."""
    weight: Floats
    """The summed weight of its runs."""


@dataclass(frozen=True)
class Evidence:
    """Runs, sparse, over rows and configurations.

    A row is one instance in one context: one set of conditions, solver version and machine. Costs compare
    directly only within a row. Configurations are numbered in the order of their canonical spelling, and
    some may have no runs.
    """

    kpi: Kpi
    configurations: int
    default: int | None

    # One entry for each row.
    features: Floats
    """Rows by features. NaN is unknown, and a category is its code."""
    instance: Ints
    """Rows of one instance stay together in any split."""
    context: Ints
    """Numbered by how near each is to the family's own, so an instance's lowest is its most relevant."""

    # One entry for each run.
    row: Ints
    configuration: Ints
    cost: Floats
    """Lower is better: a KPI to maximise is negated."""
    censored: Bools
    """Stopped before the family's cutoff: the cost is a lower bound."""
    penalised: Bools
    """Reached the cutoff or failed: the cost is the penalty."""
    weight: Floats
    """1, or less for old evidence."""

    categorical: Bools
    """For each feature."""
    scaled: bool = True
    """Whether the features' units differ, so that distances need them scaled."""
    verified: int | None = None
    """The configuration that a campaign verified on held-back instances."""

    @classmethod
    def from_table(
        cls,
        features: Floats,
        values: Floats,
        kpi: Kpi,
        default: int | None = None,
        capped: Bools | None = None,
    ) -> "Evidence":
        """From an instance-by-configuration table of KPIs, with NaN where no run was made."""
        row, configuration = np.nonzero(~np.isnan(values))
        stopped = np.zeros(len(row), bool) if capped is None else capped[row, configuration]
        cost, censored, penalty = penalised(kpi, values[row, configuration], ~stopped, stopped)
        return cls(
            kpi=kpi,
            configurations=values.shape[1],
            default=default,
            features=features,
            instance=np.arange(len(features)),
            context=np.zeros(len(features), np.intp),
            row=row,
            configuration=configuration,
            cost=cost,
            censored=censored,
            penalised=penalty,
            weight=np.ones(len(row)),
            categorical=np.zeros(features.shape[1], bool),
        )

    def with_runs(self, keep: Bools | Ints) -> "Evidence":
        """The same rows, with only these runs."""
        runs = ("row", "configuration", "cost", "censored", "penalised", "weight")
        return replace(self, **{name: getattr(self, name)[keep] for name in runs})

    def with_rows(self, keep: Bools) -> "Evidence":
        """Only these rows, renumbered, and their runs."""
        kept = self.with_runs(keep[self.row])
        return replace(
            kept,
            features=self.features[keep],
            instance=self.instance[keep],
            context=self.context[keep],
            row=(np.cumsum(keep) - 1)[kept.row],
        )

    @cached_property
    def cells(self) -> Cells:
        """A stopped run counts at its bound or at the mean of the pair's other runs, whichever is higher."""
        pairs, cell = np.unique(self.row * self.configurations + self.configuration, return_inverse=True)
        exact = self.weight * ~self.censored
        known = np.bincount(cell, exact, len(pairs))
        with np.errstate(invalid="ignore"):
            typical = np.bincount(cell, exact * self.cost, len(pairs)) / known
        cost = np.where(self.censored, np.fmax(self.cost, typical[cell]), self.cost)
        weight = np.bincount(cell, self.weight, len(pairs)).astype(float)
        mean = np.bincount(cell, self.weight * cost, len(pairs)) / weight
        row, configuration = np.divmod(pairs, max(self.configurations, 1))
        return Cells(row, configuration, mean, known == 0, weight)
