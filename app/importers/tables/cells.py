"""What one cell says: a number, a text, a status or a configuration."""

import math
import re
from collections.abc import Iterable
from typing import Any

import orjson

from app.domain.case import Status
from app.domain.errors import did_you_mean
from app.domain.values import Configuration, Value

MISSING = frozenset(
    {"", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
)
# With the names and the codes of Gurobi's statuses, and the names of HiGHS's and ASlib's.
_STATUS_WORDS = {
    Status.SOLVED: "ok optimal success sat unsat locallyoptimal userobjlimit objectivetarget",
    Status.TIMEOUT: "timedout timelimit worklimit nodelimit iterationlimit solutionlimit capped",
    Status.INFEASIBLE: "inforunbd unboundedorinfeasible infeasibleorunbounded cutoff locallyinfeasible",
    Status.UNBOUNDED: "",
    Status.INTERRUPTED: "interrupt aborted cancelled canceled",
    Status.FAILED: "fail failure error crash crashed memout memlimit memorylimit oom numeric suboptimal",
}
STATUSES = {
    word: status for status, words in _STATUS_WORDS.items() for word in (status.value, *words.split())
}
GUROBI_CODES = {
    "2": "optimal",
    "3": "infeasible",
    "4": "inforunbd",
    "5": "unbounded",
    "6": "cutoff",
    "7": "iterationlimit",
    "8": "nodelimit",
    "9": "timelimit",
    "10": "solutionlimit",
    "11": "interrupted",
    "12": "numeric",
    "13": "suboptimal",
    "15": "userobjlimit",
    "16": "worklimit",
    "17": "memlimit",
    "18": "locallyoptimal",
    "19": "locallyinfeasible",
}


def _spelling(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '\u2019\u00a0\u202f]\d{{3}})+"
    return re.compile(rf"([-+\u2212]?)({grouped}|\d*)(?:[{mark}](\d*))?([eE][-+]?\d+)? ?(%?)", re.ASCII)


POINT, COMMA = _spelling(".", ","), _spelling(",", ".")


class Numbers:
    """Reads numbers with the decimal mark that the table's own cells show it to use."""

    def __init__(self, cells: Iterable[Iterable[str]]) -> None:
        columns = list(cells)
        self._commas = any("," in cell and _only(COMMA, POINT, cell) for cells in columns for cell in cells)
        self._points = any("." in cell and _only(POINT, COMMA, cell) for cells in columns for cell in cells)

    def __call__(self, cell: str) -> float | None:
        """None for a missing value."""
        if not self._commas and "_" not in cell:
            try:
                return None if math.isnan(number := float(cell)) else number
            except ValueError:
                pass
        if cell.lower() in MISSING:
            return None
        if cell.lower().lstrip("+-") in ("inf", "infinity"):
            return float(cell)
        point, comma = _read(POINT, cell), _read(COMMA, cell)
        if point is None and comma is None:
            raise ValueError(f"{cell!r} is not a number.")
        if point is None or comma is None or point == comma:
            return comma if point is None else point
        if self._commas == self._points:
            raise ValueError(f"{cell!r} could be {comma:g} or {point:g}. Write decimals with a point.")
        return comma if self._commas else point

    @staticmethod
    def accepts(cell: str) -> bool:
        return bool(POINT.fullmatch(cell) or COMMA.fullmatch(cell)) and any(map(str.isdigit, cell))

    def value(self, cell: str) -> Value:
        """A setting's value: a number or a truth value if it reads as one."""
        if self.accepts(cell) and (number := self(cell)) is not None:
            return int(number) if number.is_integer() else number
        return {"true": True, "false": False}.get(cell.lower(), text(cell))


def _only(spelling: re.Pattern[str], other: re.Pattern[str], cell: str) -> bool:
    return _read(spelling, cell) is not None and not other.fullmatch(cell)


def _read(spelling: re.Pattern[str], cell: str) -> float | None:
    match = spelling.fullmatch(cell)
    if not match or not (match[2] or match[3]):
        return None
    whole = re.sub(r"\D", "", match[2])
    number = float(f"{whole}.{match[3] or 0}{match[4] or ''}") / (100 if match[5] else 1)
    return number if match[1] in "+" else -number


def text(cell: str) -> str | None:
    """A leading apostrophe marks text, as in a spreadsheet."""
    return cell.removeprefix("'") or None


def status_word(cell: str) -> str:
    return re.sub(r"[\W_]|reached$", "", re.sub(r"^(\w+\.)?k(?=[A-Z])", "", cell).lower())


def status(cell: str, gurobi: bool = False) -> Status:
    word = status_word(GUROBI_CODES.get(cell.removesuffix(".0"), cell) if gurobi else cell)
    if word not in STATUSES:
        known = [status.value for status in Status]
        raise ValueError(
            f"{cell!r} is not a status.{did_you_mean(cell, known)} Use one of {', '.join(known)}."
        )
    return STATUSES[word]


def json(cell: str, kind: type) -> Any:
    try:
        value = orjson.loads(cell) if cell else kind()
    except orjson.JSONDecodeError as error:
        raise ValueError(f"{cell[:60]!r} is not valid JSON: {error.msg}.") from None
    if not isinstance(value, kind):
        raise ValueError(f"{cell[:60]!r} must be a JSON {'object' if kind is dict else 'list'}.")
    return value


def configuration(cell: str, numbers: Numbers, solver: bool) -> Configuration:
    """A JSON object, or `Name=value` pairs, or else the name of an algorithm."""
    if cell.startswith("{"):
        settings = json(cell, dict)
        if any(isinstance(value, dict | list) for value in settings.values()):
            raise ValueError("a configuration is a flat object, with no list or object in it.")
        return settings
    pair = r"([\w.]+) *= *([^\s;=]+?)(?:[;,]? +|[;,](?=[A-Za-z])|;?$)"
    if re.fullmatch(f"(?:{pair})+", cell):
        return {name: numbers.value(value) for name, value in re.findall(pair, cell)}
    if solver and cell.lower() in ("", "default", "defaults", "baseline"):
        return {}
    if solver:
        raise ValueError(f"{cell!r} does not give the settings. Write `default`, `Name=value ...` or JSON.")
    if not cell:
        raise ValueError("the cell is empty. Name the algorithm.")
    return {"algorithm": text(cell)}
