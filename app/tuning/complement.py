"""Configurations for the parts of a family that its best configuration serves badly."""

from dataclasses import dataclass, replace

import numpy as np

from app.stats.arrays import Ints
from app.tuning.ledger import Row
from app.tuning.outlook import Outlook
from app.tuning.proposals import propose
from app.tuning.situation import Situation

PARTS = 4
# A complement must save this share in its part, and be this many deviations clear of saving nothing.
WORTHWHILE, SURE = 0.15, 1.5
# A selector cannot learn to choose from fewer.
FEWEST_INSTANCES = 8
TABLE_SLACK = 3


@dataclass(frozen=True)
class Part:
    """Instances with like features, and the best configuration for them."""

    outlook: Outlook
    best: Ints


def parts(situation: Situation) -> list[Part]:
    """Around instances that are as unlike each other as can be."""
    count = len(situation.training)
    if count < FEWEST_INSTANCES:
        return []
    alike = situation.surrogate.seen.alike[:count, :count]
    anchors = [int(alike.sum(axis=0).argmax())]
    while len(anchors) < PARTS and (nearest := alike[anchors].max(axis=0)).min() < 0.5:
        anchors.append(int(nearest.argmin()))
    if len(anchors) == 1:
        return []
    owner = alike[anchors].argmax(axis=0)
    whole = situation.outlook
    outlooks = [replace(whole, focus=whole.focus * ((owner == part) + 1e-6)) for part in np.unique(owner)]
    return [Part(outlook, outlook.best(situation.best)) for outlook in outlooks]


def complements(found: list[Part], best: Ints) -> list[Ints]:
    """The parts' own configurations that clearly beat the family's best and each other."""
    members = [best]
    for part in sorted(found, key=lambda part: -part.outlook.saving(part.best, best)):
        saving, doubt = _prospect(part, members)
        if saving > max(WORTHWHILE, SURE * doubt):
            members.append(part.best)
    return members[1:]


def search(situation: Situation, found: list[Part]) -> list[Row]:
    """Proposals for one part, most likely one where the family's best is weakest or least certain."""
    best = situation.best
    cost = np.exp([part.outlook.total(best[None])[0] for part in found])
    stakes = cost * [max(sum(_prospect(part, [best])), 0.05) for part in found]
    part = found[situation.rng.choice(len(found), p=stakes / stakes.sum())]
    return propose(situation, part.outlook, part.best, left=0.3)


def table(situation: Situation, portfolio: list[Ints]) -> list[Row]:
    """The portfolio and the default side by side on more instances, for a selector to learn from."""
    done = sum(trial.phase == "portfolio" and not trial.configuration for trial in situation.ledger.trials)
    points = np.array([*portfolio, situation.grid.default])
    winners = situation.outlook.costs(points).argmin(axis=0)
    rows = []
    for turn in range(done, done + max(situation.batch // len(points), 1)):
        instance = turn % len(situation.training)
        row = situation.row(instance, points, points[winners[instance]], TABLE_SLACK)
        rows.append(replace(row, expected=1.5 * row.expected))
    return rows


def _prospect(part: Part, members: list[Ints]) -> tuple[float, float]:
    """What the part's own configuration saves over the best of the members there, and how unsure that is."""
    rival = members[part.outlook.total(np.array(members)).argmin()]
    variance = part.outlook.covariance(part.best[None], rival)[0, 0]
    return part.outlook.saving(part.best, rival), float(np.sqrt(max(variance, 0)))
