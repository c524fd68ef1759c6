"""Whether more instances would help: the held-out instances, chosen for from growing parts of the base."""

import numpy as np

from app.domain.gain import Gain
from app.evaluation.cross_validation import CrossValidation
from app.evaluation.outcomes import Outcomes
from app.evaluation.report import Curve, Point
from app.evaluation.scores import gain, known, mean
from app.selectors import selector
from app.stats.splits import instance_folds

EIGHTHS = (1, 2, 4)
# With fewer scored instances, a flat curve mostly shows a selector that has too little to go on.
ENOUGH = 40
# A doubling that surely gains less than this is not worth its runs.
WORTHWHILE = 0.05


def learning_curve(validation: CrossValidation, name: str, full: Outcomes, baseline: Outcomes) -> Curve:
    """`full` is what the selector achieved from all of the base."""
    evidence, results = validation.evidence, validation.results
    eighth = instance_folds(evidence.instance, evidence.features, 8, validation.seed + 1)
    outcomes = [results.of(validation.choices(selector(name), eighth < part)) for part in EIGHTHS] + [full]
    trained = 1 - 1 / len(np.unique(validation.folds))
    points = tuple(
        Point(
            instances=round(trained * int((eighth[results.rows] < part).sum())),
            scored=int(known(own.cost).sum()),
            par=mean(own.cost, evidence.kpi),
            gain=gain(baseline.cost, own.cost),
        )
        for part, own in zip((*EIGHTHS, 8), outcomes, strict=True)
    )
    half = outcomes[-2].cost
    return _judged(name, points, gain(half, full.cost), int(known(half, full.cost).sum()))


def _judged(name: str, points: tuple[Point, ...], doubling: Gain | None, compared: int) -> Curve:
    if doubling is None or (compared < ENOUGH and doubling.low <= 0):
        text = f"Too few instances can be scored to tell whether more would help: {compared}."
        return Curve(name, points, doubling, "unclear", text)
    measured = (
        f"going from {points[-2].instances} to {points[-1].instances} gained {doubling.mean:.1%} "
        f"({doubling.low:.1%} to {doubling.high:.1%})."
    )
    if doubling.low > 0:
        return Curve(name, points, doubling, "helps", f"More instances would probably help: {measured}")
    if doubling.high < WORTHWHILE:
        return Curve(name, points, doubling, "flat", f"More instances would probably help little: {measured}")
    return Curve(name, points, doubling, "unclear", f"It is unclear whether more instances help: {measured}")
