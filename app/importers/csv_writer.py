"""Cases as a table for spreadsheets, one run in a row, which `app.importers.read` reads back."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from app.domain.case import Case
from app.domain.values import canonical
from app.importers.tables.cells import MISSING, Numbers
from app.importers.tables.layout import KPIS

FIELDS = ("seed", "cutoff", "conditions", "solver_version", "machine", "source", "warnings", "given", "key")


def write_csv(cases: Iterable[Case], features: Sequence[str], stream: TextIO) -> None:
    """Open `stream` with `newline=""`. A case's features are taken from `given["features"]`."""
    cases = list(cases)
    kpis = list(dict.fromkeys(name for case in cases for name in case.kpi)) or ["runtime"]
    titles = [name if name in KPIS else f"kpi.{name}" for name in kpis]
    writer = csv.writer(stream)
    writer.writerow(
        ["instance", "configuration", "status", *titles, *(f"feature.{n}" for n in features), *FIELDS]
    )
    for case in cases:
        known = case.given.get("features") or {}
        data = {name: value for name, value in case.given.items() if name != "features"}
        writer.writerow(
            [
                _text(case.instance),
                canonical(case.configuration),
                case.status,
                *map(case.kpi.get, kpis),
                *(_feature(known.get(name)) for name in features),
                case.seed,
                case.cutoff,
                canonical(case.conditions) if case.conditions else None,
                *map(_text, (case.solver_version, case.machine, case.source, "\n".join(case.warnings))),
                canonical(data) if data else None,
                _text(case.key),
            ]
        )


def _text(text: str | None) -> str | None:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text and (text[0] in "=+-@'#" or text[0].isspace()) else text


def _feature(value: float | str | None) -> float | str | None:
    if not isinstance(value, str):
        return value
    return f"'{value}" if value.lower() in MISSING or Numbers.accepts(value) else _text(value)
