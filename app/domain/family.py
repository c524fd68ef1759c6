"""A family is one recurring problem; an instance is one set of data for it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from app.domain.values import Configuration, Features, digest

SolverName = Literal["gurobi", "highs"]


@dataclass(frozen=True)
class Kpi:
    """What a family is judged by. A run that reaches `cutoff` costs `penalty` times it (PAR-k)."""

    name: str = "runtime"
    direction: Literal["min", "max"] = "min"
    cutoff: float | None = None
    penalty: float = 10.0


@dataclass(frozen=True)
class Family:
    name: str
    problem: str = "features"
    """Which `app.families.Problem` reads its instances."""
    features: tuple[str, ...] = ()
    solver: SolverName | None = None
    default: Configuration | None = None
    fixed: Configuration = field(default_factory=dict)
    kpi: Kpi = Kpi()
    options: dict[str, Any] = field(default_factory=dict)
    """Data that the problem needs, such as the plant."""
    explore: float = 0.2
    """The largest share of requests with `"explore": true` that get an unproven configuration."""


@dataclass(frozen=True, slots=True)
class Instance:
    features: Features
    data: dict[str, Any] | None = None
    """What its model is built from (demand, items, a model's id), or None if only features are known."""
    name: str | None = None

    @property
    def content(self) -> str:
        return digest(self.features if self.data is None else self.data)

    @property
    def key(self) -> str:
        """Its identity in the family: the name if it has one, otherwise the content."""
        return f"#{self.content}" if self.name is None else f"={self.name}"
