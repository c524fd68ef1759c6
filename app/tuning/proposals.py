"""New configurations by Thompson sampling, each run once under a tight cap.

Every run changes many parameters of a good configuration, and the surrogate sorts out which of them helped.
Repeating a configuration would teach less than a new one does.
"""

import numpy as np

from app.stats.arrays import Ints
from app.tuning.ledger import Row
from app.tuning.outlook import UPKEEP, Outlook
from app.tuning.situation import Situation

# The most changes in one run. It starts low, because a run that is capped whatever it does teaches little.
FIRST_CHANGES, RUNS_PER_CHANGE, MOST_CHANGES = 5, 8, 20
ELITES = 30
# At the start, the chance that a run also tries a neglected value. It falls to none by the end.
SECOND_CHANCE = 0.8
SLACK = 1.3
# Cheap instances screen as well as dear ones; the finer choices at the end need the dear ones too.
THRIFT = 1.3


def propose(situation: Situation, outlook: Outlook, best: Ints, left: float) -> list[Row]:
    """A batch around the best configuration and another elite. `left` is the share of the search to come."""
    count, rng = situation.batch, situation.rng
    elites = outlook.elites(ELITES)
    most = min(FIRST_CHANGES + len(situation.runs) // RUNS_PER_CHANGE, MOST_CHANGES)
    centres = ((best, count - count // 4), (elites[rng.integers(len(elites))], count // 4))
    points = np.vstack([_vary(outlook, centre, share, most, rng) for centre, share in centres])
    if len(situation.runs) > 5 * count:
        _retry_neglected(situation, points, SECOND_CHANCE * left**0.5)
        points[0] = best
    runs = zip(situation.draw(count, outlook.focus, THRIFT * left), points, strict=True)
    rows = (situation.row(instance, [point], best, SLACK) for instance, point in runs)
    return [row for row in rows if row.configurations]


def _vary(outlook: Outlook, centre: Ints, count: int, most: int, rng: np.random.Generator) -> Ints:
    """Draws the effect of every single change from the posterior, and makes those that then look best."""
    grid = outlook.surrogate.grid
    neighbours = grid.neighbours(centre)
    covariance = outlook.covariance(neighbours, centre) + 1e-8 * np.eye(len(neighbours))
    mean = outlook.total(neighbours) + UPKEEP * np.count_nonzero(neighbours, axis=1)
    effects = rng.multivariate_normal(mean, covariance, count, method="cholesky")
    effects -= effects[:, grid.first + centre][:, grid.parameter]
    points = np.tile(centre, (count, 1))
    for point, effect in zip(points, effects, strict=True):
        helpful = np.argsort(effect)[: np.count_nonzero(effect < 0)]
        firsts = np.sort(np.unique(grid.parameter[helpful], return_index=True)[1])
        chosen = helpful[firsts[: rng.integers(most // 3, most + 1)]]
        point[grid.parameter[chosen]] = grid.level[chosen]
    return points


def _retry_neglected(situation: Situation, points: Ints, chance: float) -> None:
    """Parameters interact, so a weighty one's value that did badly at first may suit today's best.

    The surrogate alone would never go back to it. Values whose runs keep being capped are given up sooner.
    """
    grid, seen, rng = situation.grid, situation.surrogate.seen, situation.rng
    weight = np.array([dimension.weight for dimension in grid.dimensions])[grid.parameter]
    tried = 1 + (1 + 2 * seen.censored) @ grid.columns(seen.points)
    for point in points:
        for _ in range(rng.binomial(2, chance / 2)):
            odds = (weight / tried) ** 2
            column = rng.choice(len(odds), p=odds / odds.sum())
            point[grid.parameter[column]] = grid.level[column]
            tried[column] += 1
