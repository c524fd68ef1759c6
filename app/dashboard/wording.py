"""Figures and names as the pages and the charts spell them."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import orjson

from app.domain.gain import Gain
from app.domain.values import Value

TITLES = {
    "gurobi": "Gurobi",
    "highs": "HiGHS",
    "default": "Default",
    "family-best": "Family best",
    "per-instance": "Per instance",
    "auto": "Per instance (auto)",
    "verified": "Campaign's winner",
    "oracle": "Oracle",
    "campaign": "Campaign",
    "recheck": "Recheck",
    "fill": "Fill missing runs",
    "gurobi-tuner": "Gurobi's tuner",
}
MEASURES = {"cpu": "CPU time", "runtime": "run time", "gap": "the remaining gap"}
UNITS = {"cpu": "s", "runtime": "s"}


def titled(name: str) -> str:
    return TITLES.get(name, name)


def measure(kpi: str) -> str:
    return MEASURES.get(kpi, kpi)


def percent(share: float) -> str:
    """Small shares keep a decimal, so that an interval's end is not rounded to nothing."""
    digits = 1 if 0 < abs(share) < 0.095 else 0
    return f"{share:z,.{digits}%}".replace("-", "\N{MINUS SIGN}")


def interval(gain: Gain) -> str:
    return f"{percent(gain.low)} to {percent(gain.high)}"


def amount(value: float, kpi: str = "") -> str:
    digits = f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"
    return f"{digits}\N{NO-BREAK SPACE}{UNITS[kpi]}" if kpi in UNITS else digits


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def setting(value: Value) -> str:
    return value if isinstance(value, str) else json(value)


def json(content: Any) -> str:
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def moment(seconds: float) -> str:
    when = datetime.fromtimestamp(seconds, UTC)
    return f"{when.day} {when:%b %Y, %H:%M} UTC"


FILTERS: dict[str, Callable[..., str]] = {
    each.__name__: each
    for each in (titled, measure, percent, interval, amount, counted, setting, json, moment)
}
