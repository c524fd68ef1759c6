"""What each changed parameter contributes, and dropping those that contribute nothing."""

from typing import Any

import numpy as np

from app.stats.arrays import Ints
from app.tuning.ledger import Row
from app.tuning.outlook import Outlook
from app.tuning.situation import Situation

# In log cost, the least that a parameter must be expected to save to stay.
NEGLIGIBLE = 0.015
PER_ROW, SLACK = 4, 1.8


def ablate(situation: Situation) -> list[Row]:
    """Runs the best configuration beside itself less one parameter, the most doubtful parameters first."""
    best, outlook = situation.best, situation.outlook
    if not best.any():
        return []
    variants = _less_one(best)
    doubt = np.sqrt(np.maximum(np.diag(outlook.covariance(variants, best)), 1e-12))
    clear = np.abs(outlook.total(variants) - outlook.total(best[None]) - NEGLIGIBLE) / doubt
    variants = variants[np.argsort(clear)]
    groups = [variants[start : start + PER_ROW] for start in range(0, len(variants), PER_ROW)]
    groups *= max(situation.batch // (len(variants) + len(groups)), 1)
    instances = situation.draw(len(groups), outlook.focus, thrift=0.3)
    return [
        situation.row(instance, [best, *group], best, SLACK)
        for instance, group in zip(instances, groups, strict=True)
    ]


def prune(outlook: Outlook, point: Ints) -> Ints:
    """Puts parameters back to their defaults, the least missed first, while the loss is negligible."""
    while point.any():
        variants = _less_one(point)
        lighter = variants[outlook.score(variants).argmin()]
        if lighter.tobytes() in outlook.barred or outlook.saving(point, lighter) > NEGLIGIBLE:
            break
        point = lighter
    return point


def contributions(outlook: Outlook, point: Ints) -> list[dict[str, Any]]:
    """The share of the cost that each parameter saves, given all the others; the largest first."""
    settings = outlook.surrogate.grid.configuration(point).items()
    found: list[dict[str, Any]] = [
        {"parameter": name, "value": value, "contribution": round(outlook.saving(point, variant), 3)}
        for (name, value), variant in zip(settings, _less_one(point), strict=True)
    ]
    return sorted(found, key=lambda entry: -entry["contribution"])


def _less_one(point: Ints) -> Ints:
    return (point * (1 - np.eye(len(point), dtype=np.intp)))[point != 0]
