"""A family's selectors compared on held-out instances."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.selectors import check_name
from app.services.base import Base
from app.services.snapshots.refit import Learnt

if TYPE_CHECKING:
    from app.evaluation import Evaluation

USUAL = ("auto", "nearest", "hydra", "nearest-portfolio")


def current(base: Base, family: str, selectors: Sequence[str] = USUAL) -> "Learnt[Evaluation]":
    """From every case acknowledged so far. Waits for it, unless nothing has changed since the last."""
    for name in selectors:
        check_name(name)
    snapshot = base.snapshot(family)
    return snapshot.evaluation(tuple(dict.fromkeys(selectors))).get(
        snapshot.refresh(), current=True, block=True
    )


def latest(base: Base, family: str) -> "Learnt[Evaluation] | None":
    """The last one made, if any, without waiting. Starts a new one if that is out of date."""
    snapshot = base.snapshot(family)
    refit = snapshot.evaluation(USUAL)
    refit.keep_up(snapshot.view)
    return refit.learnt
