"""Sorts a run's parameters into its configuration, its conditions and its seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from app.domain.family import SolverName
from app.domain.values import Configuration, Value
from app.solvers.parameters import parameters

# These steer the log or the tuner, and say nothing about a solve.
NO_EFFECT = ("Tune", "LogToConsole", "OutputFlag", "DisplayInterval", "log_", "output_flag")


@dataclass(frozen=True)
class Settings:
    configuration: Configuration = field(default_factory=dict)
    conditions: Configuration = field(default_factory=dict)
    seed: int | None = None


def split(given: Mapping[str, Value], solver: SolverName, where: str) -> Settings:
    """Drops whatever names a file or a credential. Raises `InvalidInput` for a bad name or value."""
    table = parameters(solver)
    spelt: Configuration = {}
    for name, value in given.items():
        parameter = table.find(name, where)
        if parameter.role != "private" and not parameter.name.startswith(NO_EFFECT):
            spelt[parameter.name] = parameter.parse(value, where)
    seed = spelt.pop(table.seed, None)
    spelt = dict(sorted(spelt.items()))
    return Settings(
        table.of_role(spelt, "search"),
        table.of_role(spelt, "expert", "answer", "control"),
        seed if isinstance(seed, int) else None,
    )
