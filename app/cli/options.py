"""Options that several commands share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from app.domain.errors import InvalidInput


class Solver(StrEnum):
    GUROBI = "gurobi"
    HIGHS = "highs"


Family = Annotated[str | None, typer.Option(help="The family's name.")]
ModelPath = Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, help="An MPS or LP file.")]
Demand = Annotated[str | None, typer.Option(help="Each product's total, as 100,120,90.")]
Items = Annotated[str | None, typer.Option(help="Item lengths, as 40,12,64.")]
Capacity = Annotated[float | None, typer.Option(help="Of a bin; 128 by default.")]
Data = Annotated[str | None, typer.Option(help="A plug-in family's instance, as JSON.")]
Selector = Annotated[str, typer.Option(help="auto, nearest, hydra, nearest-portfolio, family-best, ...")]
Fixed = Annotated[list[str] | None, typer.Option(help="NAME=VALUE set for every run, such as MIPGap=0.01.")]
KpiName = Annotated[str | None, typer.Option(help="A new family's KPI.")]
Cutoff = Annotated[float | None, typer.Option(help="A new family's limit on one run, in its KPI's units.")]


def value(text: str) -> Any:
    """A number, true, false or null where it is spelt as one, and otherwise the text."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return text.strip()


def pairs(given: Sequence[str] | None, option: str) -> dict[str, Any]:
    """NAME=VALUE, repeated or separated by commas; or one JSON object."""
    found: dict[str, Any] = {}
    for text in given or ():
        if isinstance(whole := value(text), dict):
            found |= whole
            continue
        for pair in text.split(","):
            name, equals, spelt = pair.partition("=")
            if not equals:
                raise InvalidInput(f"Write NAME=VALUE, with decimals after a point, not {text!r}.", option)
            found[name.strip()] = value(spelt)
    return found


def instance(
    demand: str | None, items: str | None, capacity: float | None, data: str | None
) -> dict[str, Any]:
    """The request's fields for these options."""
    lists = {"demand": demand, "items": items}
    given: dict[str, Any] = {name: _numbers(text) for name, text in lists.items() if text is not None}
    return (
        given
        | ({"capacity": capacity} if capacity is not None else {})
        | ({"data": value(data)} if data else {})
    )


def _numbers(text: str) -> Any:
    return value(text) if text.startswith("[") else [value(part) for part in text.split(",")]
