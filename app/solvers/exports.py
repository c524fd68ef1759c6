"""A configuration in the form that each modelling tool takes."""

import json
import re
import shlex
from collections.abc import Callable

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.family import SolverName
from app.domain.values import Configuration, Value
from app.solvers.parameters import parameters

Writer = Callable[[Configuration], str]


def _plain(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _each(line: Callable[[str, Value], str], separator: str = "\n") -> Writer:
    return lambda settings: separator.join(line(name, value) for name, value in settings.items())


def _call(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(filter(None, arguments))})"


def _python(settings: Configuration) -> str:
    return "{" + _each(lambda name, value: f'"{name}": {_literal(value)}', ", ")(settings) + "}"


def _literal(value: Value) -> str:
    return json.dumps(value) if isinstance(value, str) else repr(value)


def _pyomo(solver: SolverName) -> Writer:
    return lambda settings: f'SolverFactory("{solver}").solve(model, options={_python(settings)})'


def _pulp(solver: str) -> Writer:
    return lambda settings: f"problem.solve(pulp.{solver}({_keywords(settings)}))"


def _ampl(solver: SolverName) -> Writer:
    """AMPL's drivers have names of their own, but pass `tech:optionnative` to the solver as it is."""
    options = _each(lambda name, value: f'tech:optionnative="{name} {_plain(value)}"', " ")
    return lambda settings: f"option solver {solver};\noption {solver}_options '{options(settings)}';"


_keywords = _each(lambda name, value: f"{name}={_literal(value)}", ", ")
_jump = _each(lambda name, value: f'set_attribute(model, "{name}", {json.dumps(value)})')

WRITERS: dict[str, dict[SolverName, Writer]] = {
    "prm": {"gurobi": _each(lambda name, value: f"{name} {value}")},
    "gurobipy": {"gurobi": _each(lambda name, value: f'model.setParam("{name}", {_literal(value)})')},
    "gurobi_cl": {"gurobi": _each(lambda name, value: shlex.quote(f"{name}={value}"), " ")},
    "pyomo": {"gurobi": _pyomo("gurobi"), "highs": _pyomo("highs")},
    "pulp": {"gurobi": _pulp("GUROBI"), "highs": _pulp("HiGHS")},
    "cvxpy": {
        "gurobi": lambda settings: _call("problem.solve", 'solver="GUROBI"', _keywords(settings)),
        # Nested, because HiGHS has an option called `solver` too.
        "highs": lambda settings: f'problem.solve(solver="HIGHS", highs_options={_python(settings)})',
    },
    "jump": {"gurobi": _jump, "highs": _jump},
    "ampl": {"gurobi": _ampl("gurobi")},
    "highs": {"highs": _each(lambda name, value: f"{name} = {_plain(value)}")},
    "highspy": {"highs": _each(lambda name, value: f'highs.setOptionValue("{name}", {_literal(value)})')},
}
FORMATS = tuple(WRITERS)


def export(configuration: Configuration, solver: SolverName | None, format: str) -> str:
    """The text of a file, or of the code that applies the configuration, ending in a newline unless empty."""
    if format not in WRITERS:
        hint = did_you_mean(format, FORMATS)
        raise InvalidInput(
            f"There is no format {format!r}.{hint} Choose from {', '.join(FORMATS)}.", "format"
        )
    if solver is None:
        raise InvalidInput("A family without a solver has its configuration as JSON only.", "format")
    table = parameters(solver)
    if solver not in WRITERS[format]:
        offered = ", ".join(name for name, writers in WRITERS.items() if solver in writers)
        raise InvalidInput(
            f"The format {format!r} is not for {table.title}. Choose from {offered}.", "format"
        )
    settings = table.spell(configuration, "configuration")
    for name, value in settings.items():
        if isinstance(value, str) and not re.fullmatch(r"[\w-]+", value):
            raise InvalidInput(f"{name} must be one word, not {value!r}.", f"configuration.{name}")
    text = WRITERS[format][solver](settings)
    return text and text + "\n"
