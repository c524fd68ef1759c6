"""Each form is run through the real tool, and the solver is asked what it was given."""

import shlex

import gurobipy as gp
import highspy
import pytest

from app.domain.errors import InvalidInput
from app.solvers.exports import FORMATS, export

GUROBI = {"CutPasses": 1, "Heuristics": 0.25, "MIPFocus": 2}
HIGHS = {"mip_detect_symmetry": False, "mip_heuristic_effort": 0.25, "presolve": "off", "simplex_strategy": 4}
SETTINGS = {"gurobi": GUROBI, "highs": HIGHS}


def held_by(solver):
    if isinstance(solver, gp.Model):
        return {name: solver.getParamInfo(name)[2] for name in GUROBI}
    return {name: solver.getOptionValue(name)[1] for name in HIGHS}


@pytest.fixture
def at_solve(monkeypatch):
    """The settings that the real solver held each time that it was started."""
    seen = []

    def watch(owner, method):
        original = getattr(owner, method)

        def watched(self, *arguments, **keywords):
            seen.append(held_by(self))
            return original(self, *arguments, **keywords)

        monkeypatch.setattr(owner, method, watched)

    watch(gp.Model, "optimize")
    watch(highspy.Highs, "run")
    return seen


@pytest.fixture
def model():
    with gp.Env(params={"OutputFlag": 0}) as env, gp.Model(env=env) as model:
        model.addVar(ub=2.5, obj=-1, vtype="I")
        yield model


def test_gurobipy(model, at_solve):
    exec(export(GUROBI, "gurobi", "gurobipy"), {"model": model})
    model.optimize()
    assert (at_solve, model.ObjVal) == ([GUROBI], -2)


def test_prm(model, tmp_path):
    (tmp_path / "tuned.prm").write_text(export(GUROBI, "gurobi", "prm"))
    model.read(str(tmp_path / "tuned.prm"))
    assert held_by(model) == GUROBI


@pytest.mark.parametrize("format", ["highs", "highspy"])
def test_highs(format, tmp_path):
    highs = highspy.Highs()
    text = export(HIGHS, "highs", format)
    if format == "highs":
        (tmp_path / "options").write_text(text)
        highs.readOptions(str(tmp_path / "options"))
    else:
        exec(text, {"highs": highs})
    highs.maximize(highs.addIntegral(ub=2.5))
    assert (held_by(highs), highs.getObjectiveValue()) == (HIGHS, 2)


@pytest.mark.parametrize("solver", SETTINGS)
def test_pyomo(solver, at_solve):
    import pyomo.environ as pyo

    model = pyo.ConcreteModel()
    model.x = pyo.Var(domain=pyo.Integers, bounds=(0, 2.5))
    model.cost = pyo.Objective(expr=-model.x)
    exec(export(SETTINGS[solver], solver, "pyomo"), {"SolverFactory": pyo.SolverFactory, "model": model})
    assert (at_solve, model.x.value) == ([SETTINGS[solver]], 2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("solver", SETTINGS)
def test_pulp(solver, at_solve):
    import pulp

    problem = pulp.LpProblem()
    x = pulp.LpVariable("x", 0, 2.5, "Integer")
    problem += -x
    exec(export(SETTINGS[solver], solver, "pulp"), {"pulp": pulp, "problem": problem})
    assert (at_solve, x.value()) == ([SETTINGS[solver]], 2)


@pytest.mark.parametrize("solver", SETTINGS)
def test_cvxpy(solver, at_solve):
    import cvxpy

    x = cvxpy.Variable(integer=True)
    problem = cvxpy.Problem(cvxpy.Maximize(x), [x <= 2.5])
    exec(export(SETTINGS[solver], solver, "cvxpy"), {"problem": problem})
    assert (at_solve, x.value) == ([SETTINGS[solver]], 2)


def test_forms_for_tools_outside_python():
    assert shlex.split(export(GUROBI, "gurobi", "gurobi_cl")) == [
        "CutPasses=1",
        "Heuristics=0.25",
        "MIPFocus=2",
    ]
    assert export({"presolve": "off", "mip_allow_restart": False}, "highs", "jump") == (
        'set_attribute(model, "mip_allow_restart", false)\nset_attribute(model, "presolve", "off")\n'
    )
    assert "option gurobi_options 'tech:optionnative=\"Cuts 2\"';" in export({"cuts": 2}, "gurobi", "ampl")


@pytest.mark.parametrize("format", ["gurobipy", "pyomo", "pulp", "cvxpy"])
def test_the_default_is_valid_python(format):
    compile(export({}, "gurobi", format), format, "exec")


@pytest.mark.parametrize(
    ("configuration", "solver", "format", "message"),
    [
        ({}, "highs", "prm", "not for HiGHS. Choose from pyomo"),
        ({}, "gurobi", "pyomoo", "Did you mean 'pyomo'"),
        ({}, None, FORMATS[0], "JSON only"),
        ({"LogFile": "x"}, "gurobi", "prm", "file or a credential"),
        ({"icrash_strategy": "a\nlog_file = x"}, "highs", "highs", "one word"),
    ],
)
def test_refusals(configuration, solver, format, message):
    with pytest.raises(InvalidInput, match=message):
        export(configuration, solver, format)
