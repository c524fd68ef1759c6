"""The family's best configuration, and those that complement a choice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.selectors.learning.effects import Effects, contenders, cost_table, effects_of
from app.selectors.learning.sample import Sample
from app.stats.arrays import Bools, Floats, Ints

ALTERNATIVES = 3


@dataclass(frozen=True)
class Standings:
    sample: Sample
    incumbent: int | None
    least_rows: int = 1
    """How many rows a configuration must have been run on to be the best, while any has."""

    @cached_property
    def effects(self) -> Effects:
        return effects_of(self.sample)

    @cached_property
    def configurations(self) -> Ints:
        """The contenders, after the incumbent, so that it wins a tie."""
        found = np.union1d(*(contenders(self.sample, self.effects, least) for least in (1, self.least_rows)))
        return found[np.argsort(found != self.incumbent, kind="stable")]

    @cached_property
    def costs(self) -> Floats:
        """By row and contender, already weighted."""
        return cost_table(self.sample, self.effects, self.configurations) * self.sample.row_weight[:, None]

    @cached_property
    def best(self) -> int:
        if not len(self.configurations):
            return int(self.sample.usable.argmax())
        rare = self.sample.counts[self.configurations] < self.least_rows
        return int(self.configurations[np.lexsort((self.costs.sum(axis=0), rare))[0]])

    def alternatives(self, first: int, rows: Bools | None = None) -> tuple[int, ...]:
        """Those that, one after another, most shorten a race against `first` on these rows."""
        costs = self.costs if rows is None or not rows.any() else self.costs[rows]
        fastest = costs[:, self.configurations == first].min(axis=1, initial=np.inf)
        found: list[int] = []
        while costs.size and len(found) < ALTERNATIVES:
            raced = np.minimum(costs, fastest[:, None])
            column = raced.sum(axis=0).argmin()
            if not (raced[:, column] < fastest).any():
                break
            found.append(int(self.configurations[column]))
            fastest = raced[:, column]
        return tuple(found)
