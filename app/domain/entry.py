"""A case once it has been checked against its family: the form in which it is stored."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from app.domain.case import Status
from app.domain.family import Instance
from app.domain.values import Configuration


@dataclass(frozen=True, slots=True)
class Context:
    """The circumstances of a run."""

    conditions: Configuration = field(default_factory=dict)
    solver_version: str | None = None
    machine: str | None = None


@dataclass(slots=True)
class Entry:
    instance: Instance
    configuration: Configuration
    context: Context
    status: Status
    kpi: dict[str, float]
    seed: int | None
    cutoff: float | None
    source: str
    warnings: list[str]
    key: str | None = None
    origin: str | None = None
    """Where it stood in the input, for error messages."""
    batch: str | None = None
    """The import or the job that brought it."""
    created: float | None = None
    id: int | None = None


def newest(versions: Iterable[str | None]) -> str | None:
    return max(filter(None, versions), key=release, default=None)


def release(version: str) -> tuple[int, ...]:
    """The numbers of a version without its trailing zeros, so that 14.0 and v14.0.0 are one."""
    numbers = [int(part) for part in re.findall(r"[0-9]+", version)]
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)
