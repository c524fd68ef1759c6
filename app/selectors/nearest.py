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
    """For each instance on which some run finished, its cheapest cell in its most relevant context.

    A configuration that never finished there cannot win. On a tie the default does.
    """
    cells = evidence.cells
    pair = cells.row * evidence.configurations + cells.configuration
    finished = ~evidence.censored & ~evidence.penalised
    usable = np.flatnonzero(
        np.isin(pair, (evidence.row * evidence.configurations + evidence.configuration)[finished])
    )
    row, configuration = cells.row[usable], cells.configuration[usable]
    instance = evidence.instance[row]
    keys = (
        configuration,
        configuration != evidence.default,
        cells.cost[usable],
        evidence.context[row],
        instance,
    )
    order = np.lexsort(keys)
    return usable[order[np.unique(instance[order], return_index=True)[1]]]


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    best = best_cells(evidence)
    if not len(best):
        return Constant(no_evidence(evidence.default))
    features, configuration = evidence.features[evidence.cells.row[best]], evidence.cells.configuration[best]
    # Equally near instances are then told apart by their content, not by the order they came in.
    order = np.lexsort((configuration, *features.T))
    return Nearest(Index(features[order], evidence.categorical, evidence.scaled), configuration[order])
