"""What each family is served, and what that saves."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from app.domain.gain import Gain
from app.domain.standing import Verified
from app.domain.values import Configuration
from app.selectors.contract import Basis
from app.services import status
from app.services.base import Base
from app.services.recommendations import foregone
from app.services.snapshots.refit import WouldBlock
from app.services.snapshots.snapshot import Snapshot
from app.services.snapshots.view import View
from app.services.status import FamilyStatus
from app.stats.arrays import Ints

LISTED_INSTANCES = 50


@dataclass(frozen=True)
class Served:
    """What `auto` answers for a sample of the stored instances."""

    basis: Basis
    reason: str
    estimate: Gain | None
    """The selector's own, by cross-validation."""
    configurations: list[Configuration]
    """The most often recommended first."""
    instances: Ints
    chosen: Ints
    """For each instance, a position in `configurations`."""
    current: bool


@dataclass(frozen=True)
class Summary:
    status: FamilyStatus
    served: Served | None
    """None while the selector is being fitted."""

    @property
    def verified(self) -> Verified | None:
        """A campaign's result, unless it no longer says anything about what is served."""
        status, verified = self.status, self.status.verified
        barred = [*status.banned, *(aside.configuration for aside in status.set_aside)]
        if (
            verified is None
            or verified.configuration in barred
            or status.pinned not in (None, verified.configuration)
            or (self.served and self.served.basis == "default")
        ):
            return None
        return verified

    @property
    def settled(self) -> bool:
        return bool(self.served and self.served.current)


def every(base: Base) -> list[Summary]:
    """Those with cases first."""
    found = (of(base, name, LISTED_INSTANCES) for name in status.names(base))
    return sorted(found, key=lambda summary: not summary.status.cases)


def of(base: Base, name: str, most: int, wait: bool = False, view: View | None = None) -> Summary:
    """From at most `most` instances. They are positions in `view`, if that is given."""
    standing, snapshot = status.of(base, name), base.snapshot(name)
    try:
        return Summary(standing, _served(snapshot, view or snapshot.view, most, wait))
    except WouldBlock:
        return Summary(standing, None)


def _served(snapshot: Snapshot, view: View, most: int, wait: bool) -> Served:
    table, record, members = view.table, view.table.record, view.neighbours.members
    instances = np.random.default_rng(0).choice(members, min(most, len(members)), replace=False)
    count, version = max(len(instances), 1), view.version
    if decided := foregone(view):
        choices, catalogue = [decided[0]] * count, decided[1]
    else:
        learnt = snapshot.chooser("auto").get(view, current=wait, block=wait)
        features = table.encoder.decode(table.values[instances], table.is_text[instances])
        choices = learnt.value.choose(learnt.encoder.encode(features or [dict.fromkeys(table.encoder.names)]))
        catalogue, version = learnt.catalogue, learnt.version
    ranks = [rank for rank, _ in Counter(choice.configuration for choice in choices).most_common()]
    usual = next((choice for choice in choices if choice.basis == "per-instance"), choices[0])
    return Served(
        usual.basis,
        usual.reason,
        usual.gain,
        [record.family.default or {} if rank is None else catalogue.ranked(rank) for rank in ranks],
        instances,
        np.array([ranks.index(choice.configuration) for choice in choices[: len(instances)]], np.intp),
        version >= view.version,
    )
