"""One solve: what a search asks for, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

from app.domain.case import Status
from app.domain.values import Configuration


@dataclass(frozen=True)
class Outcome:
    status: Status
    kpi: dict[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    """Solver seconds, which budgets count: the lesser of the solve's wall and CPU time."""
    solver_version: str | None = None
    warnings: list[str] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    """The solution's non-zero variables, if they were asked for."""
    finalists: list[Configuration] = field(default_factory=list)
    """What a call of the solver's own tuner found, best first."""


@dataclass(frozen=True)
class Trial:
    """A solve that a search wants made. `outcome` is None until it ends."""

    instance: str
    """The instance's key."""
    configuration: Configuration
    seed: int
    cap: float | None
    """Where to stop, in the units of the family's KPI."""
    seconds: float
    """Where to stop in solver seconds, whatever the KPI: the most that it can take from the budget."""
    phase: str
    note: dict[str, Any] = field(default_factory=dict)
    """JSON that the search wants back with the trial."""
    tuner: bool = False
    """Run the solver's own tuner for `seconds`, not a solve."""
    outcome: Outcome | None = None
