"""A job is tuning work for the workers."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from app.domain.family import Instance
from app.domain.run import Trial
from app.domain.values import Configuration

Method = Literal["campaign", "gurobi-tuner", "fill", "recheck"]


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


OPEN = (JobStatus.QUEUED, JobStatus.RUNNING)


@dataclass(frozen=True)
class Plan:
    """What a job starts from, fixed at submission so that every worker sees the same."""

    instances: list[Instance]
    seed: int
    earlier: list[Trial] = field(default_factory=list)
    candidates: list[Configuration] = field(default_factory=list)
    serving: Configuration | None = None
    banned: list[Configuration] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    id: str
    family: str
    method: Method
    status: JobStatus
    budget: float
    created: float
    spent: float = 0.0
    runs: int = 0
    phase: str | None = None
    finished: float | None = None
    error: str | None = None
    findings: dict[str, Any] | None = None
