"""Configurations for the parts of a family that its best configuration serves badly."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from app.domain.values import Configuration
from app.stats.arrays import Floats, Ints
from app.tuning.ablation import prune
from app.tuning.kinds import squared_distances
from app.tuning.ledger import Row
from app.tuning.outlook import Outlook
from app.tuning.proposals import propose
from app.tuning.situation import Situation

PARTS = 4
# A complement must save this share in its part, and be this many deviations clear of saving nothing.
WORTHWHILE, SURE = 0.15, 1.5
# Distinct kinds are expected to differ, so less will do for them.
WORTHWHILE_FOR_KIND = 0.08
# A selector cannot learn to choose from fewer.
FEWEST_INSTANCES = 8
# Most rows of the table only show that a choice is right. One in so many shows that the others are wrong.
TABLE_SLACK, FULL_ROW = 3, 3


@dataclass(frozen=True)
class Part:
    """Instances with like features, and the best configuration for them."""

    outlook: Outlook
    best: Ints


def parts(situation: Situation) -> list[Part]:
    """The family's kinds, or else the surroundings of instances that are as unlike each other as can be."""
    seen, count = situation.surrogate.seen, len(situation.training)
    owner = seen.kind if situation.mixed else _around_anchors(seen.alike[:count, :count])
    if count < FEWEST_INSTANCES or not owner.any():
        return []
    whole = situation.outlook
    outlooks = [replace(whole, focus=whole.focus * ((owner == part) + 1e-6)) for part in np.unique(owner)]
    return [Part(outlook, outlook.best(situation.best)) for outlook in outlooks]


def _around_anchors(alike: Floats) -> Ints:
    anchors = [int(alike.sum(axis=0).argmax())]
    while len(anchors) < PARTS and (nearest := alike[anchors].max(axis=0)).min() < 0.5:
        anchors.append(int(nearest.argmin()))
    return alike[anchors].argmax(axis=0)


def complements(situation: Situation, found: list[Part]) -> list[Ints]:
    """The parts' own configurations that beat the family's best and each other."""
    members = [situation.best]
    for part in sorted(found, key=lambda part: -part.outlook.saving(part.best, situation.best)):
        saving, doubt = _prospect(part, members)
        if saving > (WORTHWHILE_FOR_KIND if situation.mixed else max(WORTHWHILE, SURE * doubt)):
            members.append(prune(part.outlook, part.best))
    return members[1:]


def search(situation: Situation, found: list[Part]) -> list[Row]:
    """Proposals for one part, most likely one where the family's best is weakest or least certain."""
    best = situation.best
    cost = np.exp([part.outlook.total(best[None])[0] for part in found])
    stakes = cost * [max(sum(_prospect(part, [best])), 0.05) for part in found]
    part = found[situation.rng.choice(len(found), p=stakes / stakes.sum())]
    return propose(situation, part.outlook, part.best, left=0.3)


def search_kind(situation: Situation, found: list[Part], left: float) -> list[Row]:
    """Proposals for one kind. Each gets runs by its share of the instances."""
    sizes = np.array([part.outlook.focus.sum() for part in found])
    part = found[situation.rng.choice(len(found), p=sizes / sizes.sum())]
    return propose(situation, part.outlook, part.best, left)


def table(situation: Situation, portfolio: list[Ints]) -> list[Row]:
    """The portfolio side by side, for a selector to learn from. The family's best comes first."""
    ledger, outlook, default = situation.ledger, situation.outlook, situation.grid.default
    best, winners = portfolio[0], _winners(situation, portfolio)
    # A choice has to beat what would be served without it, and a small gain may fail the check.
    rivals = [best] if outlook.saving(best, default) > 2 * WORTHWHILE else [best, default]
    made = Counter(trial.instance for trial in ledger.trials if trial.phase == "portfolio")
    rows: list[Row] = []
    for instance, _ in sorted(enumerate(situation.training), key=lambda entry: made[entry[1]]):
        winner = winners[instance]
        field = [*portfolio, default] if instance % FULL_ROW == 0 else [winner, *rivals]
        row = situation.row(instance, field, winner, TABLE_SLACK)
        if len(row.configurations) > 1:
            rows.append(replace(row, expected=1.5 * row.expected))
        if len(rows) == max(situation.batch // 2, 1):
            break
    return rows


def assign(situation: Situation, portfolio: list[Ints], instances: list[str]) -> dict[str, Configuration]:
    """For each instance, the likely winner on the training instance that is most like it."""
    features, count = situation.ledger.brief.instances, len(situation.training)
    nearest = squared_distances([features[key] for key in (*situation.training, *instances)])[count:, :count]
    winners = _winners(situation, portfolio)[nearest.argmin(axis=1)]
    return dict(zip(instances, map(situation.grid.configuration, winners), strict=True))


def _winners(situation: Situation, portfolio: list[Ints]) -> Ints:
    """For each training instance, the member that is expected to cost least, or else the default."""
    allowed = [point for point in portfolio if point.tobytes() not in situation.outlook.barred]
    points = np.array([*allowed, situation.grid.default])
    return points[situation.outlook.costs(points).argmin(axis=0)]


def _prospect(part: Part, members: list[Ints]) -> tuple[float, float]:
    """What the part's own configuration saves over the best of the members there, and how unsure that is."""
    rival = members[part.outlook.total(np.array(members)).argmin()]
    variance = part.outlook.covariance(part.best[None], rival)[0, 0]
    return part.outlook.saving(part.best, rival), float(np.sqrt(max(variance, 0)))
