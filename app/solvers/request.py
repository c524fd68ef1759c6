"""What a solving process is asked to do, and how it can decline."""

from dataclasses import dataclass, field

from app.domain.errors import TunebaseError
from app.domain.values import Configuration


@dataclass(frozen=True)
class Request:
    path: str
    """The model, as a file whose suffix gives its format."""
    settings: Configuration = field(default_factory=dict)
    limits: dict[str, float] = field(default_factory=dict)
    """Any of `work`, `runtime` and `cpu`."""
    values: bool = False
    """Whether to return the solution."""


class SolverError(TunebaseError):
    """The solver cannot run this model under any configuration."""


class LicenceBusy(SolverError):
    """No licence seat is free, or the licence server did not answer: worth trying again."""
