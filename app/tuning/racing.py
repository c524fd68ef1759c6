"""Races: a few configurations side by side, on shared instances and seeds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Floats, Ints
from app.tuning.ablation import prune
from app.tuning.ledger import Row
from app.tuning.situation import Situation

FINALISTS = 4
# Loose caps, because a race is there to find the long tails that tight caps hide from the surrogate.
SLACK = 4
# After this many rows, the race's own totals count as much as the surrogate's opinion.
EVEN_ROWS = 20
# In log cost, how far behind the leader a finalist may be before any run of the race.
BEHIND = 0.5


@dataclass(frozen=True)
class Race:
    situation: Situation
    field: Ints
    """Those still in the race, the leader first."""

    def rows(self) -> list[Row]:
        situation = self.situation
        count = max(situation.batch // len(self.field), 1)
        instances = situation.draw(count, situation.outlook.focus, thrift=0)
        return [situation.row(instance, self.field, self.field[0], SLACK) for instance in instances]


def open_with(situation: Situation, entered: Sequence[Ints]) -> list[Row]:
    """What users entered and what is being served, beside the default, before anything else is tried."""
    default = situation.grid.default
    instances = situation.draw(3, situation.outlook.focus, thrift=0)
    return [situation.row(instance, [*entered, default], default, 1.5) for instance in instances]


def gauge(situation: Situation, count: int) -> list[Row]:
    """The best beside the default."""
    pair = [situation.best, situation.grid.default]
    instances = situation.draw(count, situation.outlook.focus, thrift=0.5)
    return [situation.row(instance, pair, pair[1], SLACK) for instance in instances]


def final(situation: Situation, entered: Sequence[Ints]) -> Race | None:
    """The race that picks the configuration to check, as it stands; None if nothing is left to pick."""
    outlook = situation.outlook
    notes = [trial.note["field"] for trial in situation.ledger.round if "field" in trial.note]
    if notes:
        points = [situation.grid.point(configuration) for configuration in notes[-1]]
    else:
        found = [situation.best, *outlook.elites(2 * FINALISTS)]
        points = [*(prune(outlook, point) for point in found), *entered]
    if not any(point.any() for point in points):
        # The default looks best, but the runner-up deserves its check all the same.
        points = list(outlook.elites(2))
    distinct = {point.tobytes(): point for point in points if point.any()}
    field = np.array([point for key, point in distinct.items() if key not in outlook.barred])
    if not len(field):
        return None
    costs = _shared_costs(situation, field)
    trust = len(costs) / (len(costs) + EVEN_ROWS)
    score = (1 - trust) * outlook.score(field) + trust * np.log(costs.sum(axis=0) + 1e-9)
    order = np.argsort(score)[:FINALISTS]
    close = score[order] - score.min() <= BEHIND / np.sqrt(1 + len(costs))
    return Race(situation, field[order[: max(close.sum(), 2)]])


def _shared_costs(situation: Situation, field: Ints) -> Floats:
    """By row and finalist, where all of them have run. A run that was stopped counts half as much again."""
    history = situation.history
    place = {point.tobytes(): position for position, point in enumerate(field)}
    rows: defaultdict[int, Floats] = defaultdict(lambda: np.full(len(field), np.nan))
    for run in history.read([trial for trial in situation.ledger.round if trial.phase == "race"]):
        if (position := place.get(situation.grid.point(run.configuration).tobytes())) is not None:
            cost = history.horizon if run.failed else run.value * (1 if run.finished else 1.5)
            rows[run.seed][position] = history.gap_cost(run) if situation.on_gap else cost
    costs = np.array(list(rows.values())).reshape(-1, len(field))
    return costs[~np.isnan(costs).any(axis=1)]
