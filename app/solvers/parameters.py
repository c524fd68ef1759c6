"""A solver's parameters: their spelling, their ranges, and which of them may be tuned."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.family import SolverName
from app.domain.values import Configuration, Value

Role = Literal["search", "expert", "answer", "control", "private"]
"""`search` changes only the path to the answer; `expert` too, but its makers advise leaving it alone;
`answer` can change the answer; `control` sets limits, threads, seeds and output; `private` names a file or
a credential."""

BOOLEANS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
# JSON has no infinity. Gurobi and HiGHS both take a value this large as one.
INFINITY = 1e100


@dataclass(frozen=True)
class Parameter:
    name: str
    role: Role
    default: bool | int | float | str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: list[str] | None = None

    def parse(self, value: Value, field: str) -> bool | int | float | str:
        """The value in this parameter's own type, however it was spelt."""
        text = str(value).strip().lower()
        if isinstance(self.default, bool):
            if text not in BOOLEANS:
                raise InvalidInput(f"{self.name} must be true or false, not {value!r}.", field)
            return BOOLEANS[text]
        if isinstance(self.default, str):
            if self.choices and text not in self.choices:
                raise InvalidInput(f"{self.name} must be one of {self.choices}, not {value!r}.", field)
            return text if self.choices else str(value)
        try:
            number = float(value if isinstance(value, bool) else text)
        except ValueError:
            hint = " Write decimals with a point." if "," in text else ""
            raise InvalidInput(f"{self.name} must be a number, not {value!r}.{hint}", field) from None
        if not self.low <= number <= self.high:
            raise InvalidInput(f"{self.name} must be from {self.low} to {self.high}, not {value!r}.", field)
        if isinstance(self.default, float):
            return _finite(number)
        if not number.is_integer():
            raise InvalidInput(f"{self.name} must be a whole number, not {value!r}.", field)
        return int(number)

    def is_default(self, value: Value) -> bool:
        return value == (_finite(self.default) if isinstance(self.default, float) else self.default)


def _finite(number: float) -> float:
    return min(max(number, -INFINITY), INFINITY) + 0.0


def _plain(name: str) -> str:
    return name.strip().replace("_", "").lower()


@dataclass(frozen=True)
class Parameters:
    """One solver's table, and the names it gives to what every solver has."""

    title: str
    seed: str
    threads: str
    gap: str
    absolute_gap: str
    limits: dict[str, str]
    """The parameter that limits each KPI."""
    table: dict[str, Parameter]

    def get(self, name: str) -> Parameter | None:
        return self.table.get(_plain(name))

    def find(self, name: str, field: str) -> Parameter:
        if parameter := self.get(name):
            return parameter
        hint = did_you_mean(name, (known.name for known in self.table.values()))
        raise InvalidInput(f"{self.title} has no parameter {name!r}.{hint}", field)

    def spell(self, settings: Mapping[str, Value], field: str) -> Configuration:
        """Settings in canonical spelling, defaults included. Refuses any that names a file or a credential."""
        spelt: Configuration = {}
        for name, given in settings.items():
            where = f"{field}.{name}"
            parameter = self.find(name, where)
            if parameter.role == "private":
                raise InvalidInput(
                    f"{parameter.name} concerns a file or a credential, which tunebase never stores or "
                    "passes to a solver. Leave it out.",
                    where,
                )
            value = parameter.parse(given, where)
            if spelt.setdefault(parameter.name, value) != value:
                raise InvalidInput(f"{parameter.name} is given twice, with different values.", where)
        return dict(sorted(spelt.items()))

    def of_role(self, spelt: Mapping[str, Value], *roles: Role) -> Configuration:
        """Those of the canonical settings that have one of these roles and differ from their default."""
        return {
            name: value
            for name, value in spelt.items()
            if (parameter := self.table[_plain(name)]).role in roles and not parameter.is_default(value)
        }

    def value(self, spelt: Mapping[str, Value], name: str) -> Value:
        return spelt.get(name, self.table[_plain(name)].default)


@cache
def parameters(solver: SolverName) -> Parameters:
    roles = tomllib.loads(files(__package__).joinpath(f"{solver}.toml").read_text())
    listed = [Parameter(name, "private") for name in roles.pop("private")]
    listed += [Parameter(name, role, **row) for role, rows in roles.items() for name, row in rows.items()]  # type: ignore[arg-type]
    table = {_plain(parameter.name): parameter for parameter in listed}
    if solver == "gurobi":
        limits = {"work": "WorkLimit", "runtime": "TimeLimit", "cpu": "TimeLimit"}
        return Parameters("Gurobi", "Seed", "Threads", "MIPGap", "MIPGapAbs", limits, table)
    limits = {"runtime": "time_limit", "cpu": "time_limit"}
    return Parameters("HiGHS", "random_seed", "threads", "mip_rel_gap", "mip_abs_gap", limits, table)
