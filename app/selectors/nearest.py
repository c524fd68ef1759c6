"""Case-based reasoning: the best configuration of the nearest instance."""

from dataclasses import dataclass

import numpy as np

from app.selectors.contract import Choice, Chooser, Constant, no_evidence
from app.selectors.distance import Index
from app.selectors.evidence import Evidence
from app.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Nearest:
    index: Index
    best: Ints
    """The best configuration of each instance in the index."""

    def choose(self, features: Floats) -> list[Choice]:
        distance, position = self.index.nearest(features, 1)
        return list(map(of_neighbour, self.best[position[:, 0]].tolist(), distance[:, 0].tolist()))


def of_neighbour(configuration: int, distance: float) -> Choice:
    reason = f"The best configuration of the nearest instance, at distance {distance:.3g}."
    return Choice(configuration, "per-instance", reason)


def best_cells(evidence: Evidence) -> Ints:
    """For each instance on which some run finished, its best cell. On a tie the default wins.

    Only runs of one context compare, so the cell comes from one row: a row in which configurations met
    before a lone run, the most current of those, and then the context nearest the family's own.
    """
    cells, count = evidence.cells, evidence.configurations
    finished = (evidence.row * count + evidence.configuration)[~evidence.censored & ~evidence.penalised]
    usable = np.flatnonzero(np.isin(cells.row * count + cells.configuration, finished))
    row, configuration = cells.row[usable], cells.configuration[usable]
    current = np.zeros(len(evidence.features))
    np.maximum.at(current, evidence.row, evidence.weight)
    merit = current * (np.bincount(cells.row, minlength=len(current)) > 1)
    instance = evidence.instance[row]
    within_row = (configuration, configuration != evidence.default, cells.cost[usable])
    order = np.lexsort((*within_row, evidence.context[row], -merit[row], instance))
    return usable[order[np.unique(instance[order], return_index=True)[1]]]


def by_content(features: Floats, configuration: Ints) -> Ints:
    """An order for instances in which ties in distance do not depend on the order of arrival."""
    return np.lexsort((configuration, *features.T))


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    best = best_cells(evidence)
    if not len(best):
        return Constant(no_evidence(evidence.default))
    features, configuration = evidence.features[evidence.cells.row[best]], evidence.cells.configuration[best]
    order = by_content(features, configuration)
    return Nearest(Index(features[order], evidence.categorical, evidence.scaled), configuration[order])
