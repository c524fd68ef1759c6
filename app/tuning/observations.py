"""Runs as the surrogate learns from them: log costs, some of them only lower bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.domain.values import Features
from app.stats.arrays import Bools, Floats, Ints
from app.tuning.grid import Grid
from app.tuning.history import History, Run
from app.tuning.kinds import kinds, squared_distances

# A fit takes the latest runs and an even sample of the older ones, so its time does not grow with the job.
LATEST, OLDER = 450, 250
SMALLEST_COST = 1e-4
# In log cost: what is added to the bound of the stopped run with the widest gap, and to a failure's.
WIDEST_GAP, FAILURE = 0.2, 1.0


@dataclass(frozen=True)
class Observations:
    points: Ints
    instance: Ints
    """Positions in `alike`. The training instances come first."""
    cost: Floats
    censored: Bools
    alike: Floats
    """How alike each two instances' features are, from 0 to 1."""
    kind: Ints
    """For each training instance."""


def observe(
    history: History,
    runs: Sequence[Run],
    grid: Grid,
    training: Sequence[str],
    features: Mapping[str, Features],
) -> Observations:
    older = runs[:-LATEST]
    runs = [*older[:: len(older) // OLDER + 1], *runs[-LATEST:]]
    keys = {key: position for position, key in enumerate(training)}
    instance = np.array([keys.setdefault(run.instance, len(keys)) for run in runs])
    if history.measure == "gap":
        cost, censored = np.log([max(history.gap_cost(run), 1e-6) for run in runs]), np.zeros(len(runs), bool)
    else:
        cost, censored = _bounds(runs, instance), np.array([not run.finished for run in runs])
    points = np.array([grid.point(run.configuration) for run in runs])
    squares = squared_distances([features.get(key, {}) for key in keys])
    alike = np.exp(-1.5 * squares / (squares.mean() + 1e-9))
    kind = kinds(np.sqrt(squares[: len(training), : len(training)]))
    return Observations(points, instance, cost, censored, alike, kind)


def _bounds(runs: Sequence[Run], instance: Ints) -> Floats:
    """A stopped run with a wide gap was far from finishing, and a failure is worse than any other run."""
    cost = np.log([max(run.value, SMALLEST_COST) for run in runs])
    failed = np.array([run.failed for run in runs])
    stopped = np.array([not run.finished for run in runs]) & ~failed
    gaps = np.array([run.gap for run in runs])[stopped]
    cost[stopped] += WIDEST_GAP * np.searchsorted(np.sort(gaps), gaps) / max(len(gaps), 1)
    worst = np.full(instance.max() + 1, np.median(cost))
    np.maximum.at(worst, instance, cost)
    return np.where(failed, worst[instance] + FAILURE, cost)
