"""A portfolio of complementary configurations, built in order of prevalence."""

from collections.abc import Callable, Iterable

import numpy as np

from app.selectors.evidence import Evidence
from app.selectors.nearest import best_cells
from app.stats.arrays import Floats, Ints

# The paper sets no limit. But on a sparse base nearly every candidate is the best known somewhere, and
# Hydra's forests grow with the square of the portfolio.
MOST_MEMBERS = 20


def by_prevalence(evidence: Evidence) -> list[int]:
    """The configurations that are best on some instance, alone or in a tie: most often best first."""
    cells, best = evidence.cells, best_cells(evidence)
    lowest = np.full(len(evidence.features), np.nan)
    lowest[cells.row[best]] = cells.cost[best]
    wins = cells.configuration[(cells.cost == lowest[cells.row]) & ~cells.censored]
    winners, count = np.unique(wins, return_counts=True)
    return winners[np.lexsort((winners, winners != evidence.default, -count))].tolist()


def grow(candidates: Iterable[int], costs: Callable[[int], Floats], most: int = MOST_MEMBERS) -> list[int]:
    """Takes candidates until one lowers the portfolio's best cost on no instance."""
    members: list[int] = []
    best: Floats | float = np.inf
    for candidate in candidates:
        if len(members) == most or not ((cost := costs(candidate)) < best).any():
            break
        members.append(candidate)
        best = np.minimum(best, cost)
    return members


def portfolio(evidence: Evidence) -> list[int]:
    """From the runs that exist. One that is missing or was stopped early lowers no cost."""
    cells = evidence.cells
    rows = cells.row[best_cells(evidence)]

    def costs(configuration: int) -> Floats:
        own = (cells.configuration == configuration) & ~cells.censored
        column = np.full(len(evidence.features), np.inf)
        column[cells.row[own]] = cells.cost[own]
        return column[rows]

    return grow(by_prevalence(evidence), costs)


def relevant_rows(evidence: Evidence) -> Ints:
    """Each instance's row in the context nearest to the family's own."""
    order = np.lexsort((evidence.context, evidence.instance))
    return order[np.unique(evidence.instance[order], return_index=True)[1]]
