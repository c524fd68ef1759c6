"""A case is one run of one configuration on one instance."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from app.domain.values import Configuration


class Status(StrEnum):
    SOLVED = "solved"
    TIMEOUT = "timeout"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"
    INTERRUPTED = "interrupted"
    FAILED = "failed"

    @property
    def finished(self) -> bool:
        """Whether the solver reached an answer, so that the run's KPI is its true cost."""
        return self in (Status.SOLVED, Status.INFEASIBLE, Status.UNBOUNDED)


@dataclass(slots=True)
class Case:
    """A case as it is told to us, field for field the body of `POST /cases`."""

    configuration: Configuration
    status: Status
    kpi: dict[str, float] = field(default_factory=dict)
    """Whatever was measured: runtime, cpu, work, objective, bound, gap, nodes, or the user's own."""
    given: dict[str, Any] = field(default_factory=dict)
    """The instance: `demand`, `items` and `capacity`, `features`, `model` or a plug-in's `data`."""
    instance: str | None = None
    seed: int | None = None
    cutoff: float | None = None
    """The limit that this run had, in the units of the family's KPI."""
    conditions: Configuration = field(default_factory=dict)
    solver_version: str | None = None
    machine: str | None = None
    source: str | None = None
    warnings: list[str] = field(default_factory=list)
    key: str | None = None
    origin: str | None = None
    """The file and line that it was read from, for error messages. Never stored."""
