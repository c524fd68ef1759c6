"""New configurations by Thompson sampling, each run once under a tight cap.

Every run changes several parameters of a good configuration, and the surrogate sorts out which of them
helped. Repeating a configuration would teach less than a new one does.
"""

import numpy as np

from app.stats.arrays import Ints
from app.tuning.ledger import Row
from app.tuning.outlook import UPKEEP, Outlook
from app.tuning.situation import Situation

FEWEST_CHANGES, MOST_CHANGES = 3, 10
# Of this many draws, the most promising is run.
DRAWS = 3
SLACK = 1.4


def propose(situation: Situation, outlook: Outlook, best: Ints, thrift: float) -> list[Row]:
    """A batch of runs around the best configuration for the instances in focus, and around another elite."""
    count, rng = situation.batch, situation.rng
    elites = outlook.elites(12)
    other = elites[rng.integers(len(elites))]
    shares = ((best, count - count // 4), (other, count // 4))
    drawn = np.vstack([_vary(outlook, centre, DRAWS * share, rng) for centre, share in shares])
    doubt = np.sqrt(np.maximum(np.diag(outlook.covariance(drawn, best)), 0))
    promise = (outlook.score(drawn) - doubt).reshape(count, DRAWS)
    points = drawn.reshape(count, DRAWS, -1)[np.arange(count), promise.argmin(axis=1)]
    if len(situation.runs) > 5 * count:
        points[0] = best
    instances = situation.draw(count, outlook.focus, thrift)
    rows = (
        situation.row(instance, [point], best, SLACK)
        for instance, point in zip(instances, points, strict=True)
    )
    return [row for row in rows if row.configurations]


def _vary(outlook: Outlook, centre: Ints, count: int, rng: np.random.Generator) -> Ints:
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
        chosen = helpful[firsts[: rng.integers(FEWEST_CHANGES, MOST_CHANGES + 1)]]
        point[grid.parameter[chosen]] = grid.level[chosen]
    return points
