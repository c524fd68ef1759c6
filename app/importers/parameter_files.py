"""Gurobi's .prm files and HiGHS's options files. The solvers skip a bad line; this names it."""

import re
from collections.abc import Iterator

from app.domain.errors import InvalidInput
from app.domain.family import SolverName
from app.domain.values import Configuration
from app.importers.reading import Reading
from app.importers.settings import split
from app.solvers.parameters import parameters

SOLVERS: tuple[SolverName, ...] = ("gurobi", "highs")


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if statement := line.partition("#")[0].strip():
            name, value, *_ = *re.split(r"\s*=\s*|\s+", statement, maxsplit=1), ""
            yield number, name, value.strip("\"'")


def solver_of(text: str, expected: SolverName | None) -> SolverName | None:
    """Whose parameters most of the lines name. Both have `presolve`, so HiGHS's `=` settles a tie."""
    names = [name for _, name, _ in _lines(text)]
    known = {solver: sum(parameters(solver).get(name) is not None for name in names) for solver in SOLVERS}
    likely = expected or ("highs" if "=" in text else "gurobi")
    best = max(SOLVERS, key=lambda solver: (known[solver], solver == likely))
    return best if known[best] and 2 * known[best] >= len(names) else None


def read(text: str, file: str, solver: SolverName) -> Reading:
    """One candidate. The last of two lines for one parameter wins, as it does in the solvers."""
    table = parameters(solver)
    given: Configuration = {}
    left_out = []
    for number, name, value in _lines(text):
        where = f"{file}:{number}"
        if name.upper().startswith("GURO_PAR_"):
            left_out.append(name)
            continue
        parameter = table.find(name, where)
        if parameter.role != "search":
            left_out.append(parameter.name)
        elif not value:
            raise InvalidInput(f"Give {parameter.name} a value.", where)
        else:
            given[parameter.name] = parameter.parse(value, where)
    notes = [f"{file}: left out what is not a search setting: {', '.join(left_out)}."] if left_out else []
    candidate = split(given, solver, file).configuration
    if not candidate:
        notes.append(f"{file}: no search setting differs from its default, so there is no candidate.")
    return Reading(candidates=[candidate] if candidate else [], solver=solver, notes=notes)
