"""Reads users' own records: Gurobi logs, CSV tables, ASlib folders and parameter files."""

from collections.abc import Sequence
from pathlib import Path

from app.domain.case import Case
from app.domain.errors import InvalidInput
from app.domain.family import Family, SolverName
from app.domain.values import Configuration
from app.importers import gurobi_log, parameter_files, tables
from app.importers.reading import Hints, Reading, add_keys
from app.solvers.parameters import parameters

__all__ = ["Reading", "read"]

TABLES = (".csv", ".tsv", ".tab")


def read(
    path: Path,
    family: Family | None = None,
    *,
    solver: SolverName | None = None,
    kpi: str | None = None,
    cutoff: float | None = None,
    features: Sequence[str] | None = None,
) -> Reading:
    """All of a file or an ASlib folder, or `InvalidInput` that names the file and line.

    A table is read in the light of its `family`, or of the other arguments if that does not exist yet.
    """
    if family:
        hints = Hints(family.solver, family.kpi.name, family.kpi.cutoff, family.features, settled=True)
    else:
        hints = Hints(solver, kpi, cutoff, None if features is None else tuple(features))
    reading = _scenario(path) if path.is_dir() else _file(path, hints)
    if hints.solver and reading.solver != hints.solver:
        holds = f"is for {reading.solver}" if reading.solver else "names no solver"
        raise InvalidInput(
            f"This {holds}, but the family uses {hints.solver}. Use another family.", str(path)
        )
    add_keys(reading.cases)
    if family and family.solver:
        _state_defaults(reading.cases, family.fixed, family.solver)
    return reading


def _state_defaults(cases: list[Case], fixed: Configuration, solver: SolverName) -> None:
    """A log is silent on a parameter at its default, whereas a family takes silence for its fixed value."""
    defaults = {name: parameters(solver).value({}, name) for name in fixed}
    for case in cases:
        if case.source in gurobi_log.SOURCES:
            unsaid = {name: value for name, value in defaults.items() if name not in case.configuration}
            case.conditions = parameters(solver).spell(unsaid | case.conditions, "conditions")


def _file(path: Path, hints: Hints) -> Reading:
    try:
        # A log's paths can be in any encoding, and are dropped. A table checks for what could not be read.
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise InvalidInput(f"Cannot read this file: {error.strerror}.", str(path)) from None
    suffix = path.suffix.lower()
    if "\0" in text[:1000]:
        raise InvalidInput(
            "This is not text in UTF-8. Unpack it, or save it as UTF-8 (a workbook as CSV UTF-8).", str(path)
        )
    if suffix in TABLES:
        return tables.read(text, str(path), hints)
    if gurobi_log.recognises(text):
        return gurobi_log.read(text, str(path))
    if suffix == ".prm":
        return parameter_files.read(text, str(path), "gurobi")
    if solver := parameter_files.solver_of(text, hints.solver):
        return parameter_files.read(text, str(path), solver)
    if suffix == ".txt":
        return tables.read(text, str(path), hints)
    raise InvalidInput(
        "No Gurobi solve, tuning or solver parameter was found here. If it is a table, name it *.csv.",
        str(path),
    )


def _scenario(folder: Path) -> Reading:
    from app.importers.aslib import read_scenario  # It brings pandas, which is slow to import.

    scenario = read_scenario(folder)
    cases = scenario.cases()
    for case in cases:
        case.source, case.origin = "aslib", str(folder / "algorithm_runs.arff")
    return Reading(cases, features=scenario.feature_names, kpi=scenario.kpi)
