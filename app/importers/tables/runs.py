"""Turns a table's columns into cases."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from app.domain.case import Case, Status
from app.domain.errors import InvalidInput
from app.domain.values import Configuration, Value
from app.importers.settings import Settings, split
from app.importers.tables import cells
from app.importers.tables.grid import Column
from app.importers.tables.layout import Layout, unit
from app.solvers.parameters import parameters

TIMES = ("runtime", "work", "cpu")
Measure = tuple[float | None, Status | None]
"""A KPI's value, and how the run ended if the cell says so, as `>600` and `timeout` do."""


@dataclass
class Runs:
    layout: Layout
    numbers: cells.Numbers
    kpi: str
    cutoff: float | None

    def by_row(self) -> list[Case]:
        cases = self._rows()
        if self.kpi not in self.layout.kpis:
            message = f"No column holds the KPI {self.kpi!r}. Title one so, or name another with --kpi."
            raise InvalidInput(message, self._any.file)
        ended: list[Status | None] = [None] * len(cases)
        for name, column in self.layout.kpis.items():
            for row, (value, status) in enumerate(self._measures(column, name)):
                if value is not None:
                    cases[row].kpi[name] = value
                if name == self.kpi:
                    ended[row] = status
        stated = self._field("status", lambda cell: cells.status(cell, self.layout.solver == "gurobi"))
        for case, status, shown in zip(cases, stated, ended, strict=True):
            case.status = (shown or status if status is Status.SOLVED else status or shown) or self._status(
                case
            )
            if case.status is Status.SOLVED and self.kpi not in case.kpi:
                raise InvalidInput(
                    f"Give the run's {self.kpi}, or a status that says why it has none.", case.origin
                )
        return cases

    def by_algorithm(self, algorithms: list[Column]) -> list[Case]:
        """An empty cell is a run that was not made."""
        rows, cases = self._rows(), []
        for column in algorithms:
            [named] = replace(column, cells=[column.title]).map(self._configuration)
            settings = self._split(named, column.file)
            for row, (value, status) in zip(rows, self._measures(column, self.kpi), strict=True):
                if value is not None or status:
                    case = replace(
                        row,
                        configuration=row.configuration | settings.configuration,
                        conditions=row.conditions | settings.conditions,
                        kpi={} if value is None else {self.kpi: value},
                        key=row.key and f"{row.key}/{column.title}",
                    )
                    case.status = status or self._status(case)
                    if case.status is Status.SOLVED and value is None:
                        raise InvalidInput(f"Give the {self.kpi} of {column.title!r}.", case.origin)
                    cases.append(case)
        return cases

    def limit(self, case: Case) -> float | None:
        """The limit that the table gives for a run, in the KPI's units."""
        name = parameters(self.layout.solver).limits.get(self.kpi) if self.layout.solver else None
        limit = case.cutoff or case.conditions.get(name or "")
        return limit if isinstance(limit, float) else None

    def _status(self, case: Case) -> Status:
        """With no status given, a run that took all of its time did not finish."""
        limit = self.limit(case) or self.cutoff
        capped = self.kpi in TIMES and limit and case.kpi.get(self.kpi, 0) >= limit
        return Status.TIMEOUT if capped else Status.SOLVED

    @property
    def _any(self) -> Column:
        return next(iter((self.layout.fields | self.layout.features).values()))

    def _field(self, name: str, parse: Callable[[str], Any]) -> list[Any]:
        column = self.layout.fields.get(name)
        return column.map(parse) if column else [None] * len(self._any.cells)

    def _rows(self) -> list[Case]:
        """Each row as a case, short of how it went."""
        scale = unit(column.title)[1] if (column := self.layout.fields.get("cutoff")) else 1
        texts = (
            self._field(name, cells.text)
            for name in ("instance", "solver_version", "machine", "source", "key")
        )
        rows = zip(
            self._settings(),
            self._givens(),
            self._field("seed", self._seed),
            self._field("cutoff", lambda cell: self._amount(cell, scale) or None),
            self._field("warnings", lambda cell: (cells.text(cell) or "").splitlines()),
            *texts,
            strict=True,
        )
        cases, where = [], self._any.where
        for row, (settings, given, seed, cutoff, warnings, name, version, machine, source, key) in enumerate(
            rows
        ):
            if name is None and not given:
                raise InvalidInput("The row does not say which instance was run.", where(row))
            seed = settings.seed if seed is None else seed
            cases.append(
                Case(
                    settings.configuration,
                    Status.SOLVED,
                    given=given,
                    instance=name,
                    seed=seed,
                    cutoff=cutoff,
                    conditions=settings.conditions,
                    solver_version=version,
                    machine=machine,
                    source=source or "csv",
                    warnings=warnings or [],
                    key=key,
                    origin=where(row),
                )
            )
        return cases

    def _configuration(self, cell: str) -> Configuration:
        return cells.configuration(cell, self.numbers, bool(self.layout.solver))

    def _split(self, given: Configuration, where: str) -> Settings:
        return split(given, self.layout.solver, where) if self.layout.solver else Settings(given)

    def _settings(self) -> list[Settings]:
        """Worked out once for each distinct combination of the cells that give them."""
        layout = self.layout
        whole = self._field("configuration", self._configuration)
        conditions = self._field(
            "conditions", lambda cell: cells.configuration(cell or "{}", self.numbers, True)
        )
        single = {name: column.map(self._setting) for name, column in layout.settings.items()}
        sources = [
            *layout.settings.values(),
            *filter(None, map(layout.fields.get, ("configuration", "conditions"))),
        ]
        combinations = (
            zip(*(column.cells for column in sources), strict=True) if sources else [()] * len(whole)
        )
        known: dict[tuple[str, ...], Settings] = {}
        settings = []
        for row, combination in enumerate(combinations):
            if combination not in known:
                given = {name: values[row] for name, values in single.items() if values[row] is not None}
                found = self._split((whole[row] or {}) | given, self._any.where(row))
                known[combination] = replace(found, conditions=found.conditions | (conditions[row] or {}))
            settings.append(known[combination])
        return settings

    def _setting(self, cell: str) -> Value:
        return None if cell.lower() in cells.MISSING - {"none"} else self.numbers.value(cell)

    def _givens(self) -> list[dict[str, Any]]:
        """An instance's data where the table has it, or else its features."""
        features = {name: self._feature(column) for name, column in self.layout.features.items()}
        givens: list[dict[str, Any]] = [{} for _ in self._any.cells]
        if features:
            rows = zip(*features.values(), strict=True)
            givens = [{"features": dict(zip(features, row, strict=True))} for row in rows]
        for name, kind in (("demand", list), ("items", list), ("given", dict)):
            for row, data in enumerate(self._field(name, partial(cells.json, kind=kind))):
                if data:
                    givens[row] = data if name == "given" else {name: data}
        return givens

    def _feature(self, column: Column) -> list[float | str | None]:
        """Categories, unless most cells are numbers: then any other is a slip, or has an apostrophe."""
        present = [cell for cell in set(column.cells) if cell.lower() not in cells.MISSING]
        numeric = 2 * sum(map(self.numbers.accepts, present)) >= len(present)

        def parse(cell: str) -> float | str | None:
            if numeric and not cell.startswith("'"):
                return _finite(self.numbers(cell))
            return None if cell.lower() in cells.MISSING - {"none"} else cells.text(cell)

        return column.map(parse)

    def _seed(self, cell: str) -> int | None:
        number = self._amount(cell)
        if number is not None and not number.is_integer():
            raise ValueError(f"{cell!r} is not a whole number.")
        return None if number is None else int(number)

    def _amount(self, cell: str, scale: float = 1) -> float | None:
        number = _finite(self.numbers(cell))
        if number is not None and number < 0:
            raise ValueError(f"{cell!r} is negative.")
        return number and number * float(scale)

    def _measures(self, column: Column, name: str) -> list[Measure]:
        scale = unit(column.title)[1]

        def parse(cell: str) -> Measure:
            if not cell[:1].isdigit() and (status := cells.STATUSES.get(cells.status_word(cell))):
                return None, status
            if name not in TIMES:
                number = _finite(self.numbers(cell))
                return number and number * (1 if cell.endswith("%") else scale), None
            bare = re.sub(r"^>=? *|\+$", "", cell) if cell[:1] == ">" or cell[-1:] == "+" else cell
            capped = bare != cell or cell.lower() in ("inf", "infinity")
            return self._amount(bare, scale), Status.TIMEOUT if capped else None

        return column.map(parse)


def _finite(number: float | None) -> float | None:
    return number if number is not None and math.isfinite(number) else None
