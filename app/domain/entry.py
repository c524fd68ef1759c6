"""A case once it has been checked against its family: the form in which it is stored."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from app.domain.case import Status
from app.domain.family import Instance
from app.domain.values import Configuration, digest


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
    origin: str = ""
    """Where it stood in the input, as a prefix for a field's name in error messages."""
    batch: str | None = None
    """The import or the job that brought it."""
    created: float | None = None
    id: int | None = None
    digest: str = ""
    """Of the case as it was first told, to know a repeat of its key from a clash."""

    def __post_init__(self) -> None:
        if not self.digest:
            measured = (self.status, self.kpi, self.seed, self.cutoff)
            self.digest = digest((self.instance.key, self.configuration, self.context, *measured))


def newest(versions: Iterable[str | None]) -> str | None:
    return max(filter(None, versions), key=release, default=None)


def release(version: str) -> tuple[int, ...]:
    """The numbers of a version without its trailing zeros, so that 14.0 and v14.0.0 are one."""
    numbers = [int(part) for part in re.findall(r"[0-9]+", version)]
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)
