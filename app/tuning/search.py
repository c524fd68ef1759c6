"""What a job asks of a search.

A search holds no state that its trials cannot rebuild, so any worker can carry on where another stopped.
It may cache what it derives from them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Protocol

from app.domain.family import Family
from app.domain.gain import Gain
from app.domain.run import Trial
from app.domain.values import Configuration, Features


@dataclass(frozen=True)
class Brief:
    """What a search starts from. Only the budget changes during a job, when it is extended."""

    family: Family
    instances: dict[str, Features]
    """Those that can be solved, by key."""
    budget: float
    """Solver seconds in all."""
    seed: int = 0
    earlier: Sequence[Trial] = ()
    """The family's comparable cases from before the job. Their instances need not be solvable."""
    candidates: Sequence[Configuration] = ()
    """Configurations that users entered, or that the job is about."""
    serving: Configuration | None = None
    """The configuration that an earlier campaign verified."""
    banned: Sequence[Configuration] = ()


class Pause(Enum):
    WAIT = "wait"
    """Nothing is worth starting until a running trial ends."""
    DONE = "done"


@dataclass(frozen=True)
class Findings:
    """What a search has found so far."""

    summary: str
    verified: Configuration | None = None
    """What beat the default by more than luck, on instances and seeds that played no part in choosing."""
    gain: Gain | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """JSON for the job's report."""


class Search(Protocol):
    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        """The next trial, given all that the job has started, in order. Those with no outcome are running."""
        ...

    def findings(self, trials: Sequence[Trial]) -> Findings: ...
