import csv
import gzip
import math

import gurobipy as gp
import pytest
from gurobipy import GRB

from app.domain.errors import InvalidInput, TooLarge
from app.domain.family import Family
from app.domain.run import Trial
from app.families.model_features import FEATURES, NeedsGurobi, describe
from app.families.model_files import read_model
from app.solvers.process import SolverProcess
from app.solvers.request import SolverError
from app.solvers.trials import run_trial

LIMIT = 2**24
LP = b"""Maximize
 2 x + y + 4 b
Subject To
 c: x + y + 3 b <= 12
 d: x - y = 2
Bounds
 x <= 10
Binary
 b
End
"""
MPS = b"NAME\nROWS\n N  obj\n L  c\nCOLUMNS\n    x  obj  -1  c  1\nRHS\n    rhs  c  4\nENDATA\n"


@pytest.fixture(scope="module")
def process():
    with SolverProcess() as process:
        yield process


def solved(process, model, solver):
    family = Family("models", solver=solver, fixed={"threads": 1})
    return run_trial(process, family, model, Trial("", {}, 0, None, math.inf, "test"))


def written(change, path):
    """A small model as Gurobi writes it after the change, and its optimum."""
    with gp.Env(params={"OutputFlag": 0}) as env, gp.Model(env=env) as model:
        x, y, b = model.addVar(ub=10), model.addVar(ub=10), model.addVar(vtype="B")
        row = model.addConstr(x + y + b <= 12)
        model.addConstr(x - y <= 7)
        model.setObjective(2 * x + y + b, GRB.MAXIMIZE)
        model.update()
        change(model, x, y, b, row)
        model.optimize()
        model.write(str(path))
        return read_model(path.read_bytes(), path.name, LIMIT), model.ObjVal


def test_identity_is_the_content():
    plain = read_model(LP, "a.lp", LIMIT)
    assert (plain.format, read_model(MPS, None, LIMIT).format) == ("lp", "mps")
    for content in (gzip.compress(LP), b"\xef\xbb\xbf" + LP):
        assert read_model(content, "other.mps.gz", LIMIT) == plain


def test_the_limit_holds_once_decompressed():
    with pytest.raises(TooLarge):
        read_model(gzip.compress(LP + b" " * 10**6), None, 10**5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a model"),
        (b"name,runtime\n", "cannot read"),
        (b"<html>Not found</html>", "not a model"),
        (gzip.compress(LP)[:-12], "damaged"),
        (LP[:-4], "cut short"),
        (MPS[:-20], "cannot read"),
        (b"Minimize\nEnd\n", "no variables"),
        (b"*SENSE:Maximize\n" + MPS, "with_objsense"),
        (MPS.replace(b"rhs  c", b"rhs  typo"), 'would be lost.*"typo"'),
        (MPS.replace(b"c  4", b"c  4,5"), "4,5"),
        (LP.replace(b"x - y", b"x - y + 1"), r"would be lost.*constant.*line 5"),
    ],
)
def test_a_faulty_file_is_refused(process, content, message):
    with pytest.raises(InvalidInput, match=message):
        describe(process, read_model(content, "x", LIMIT))


def test_features(process):
    features = describe(process, read_model(LP, None, LIMIT))
    expected = {"rows": 2, "columns": 3, "nonzeros": 5, "integers": 1, "binaries": 1, "equalities": 1}
    expected |= {
        "maximise": 1,
        "rhs_mean": 7,
        "objective_max": 4,
        "coefficient_min": -1,
        "tightness_max": 2.4,
    }
    assert tuple(features) == FEATURES
    assert {name: features[name] for name in expected} == expected


@pytest.mark.parametrize(
    "content", [LP, MPS, b"Minimize\n x + [ 2 x^2 + 2 x * y + 4 y^2 ] / 2\nSubject To\nEnd"]
)
def test_both_solvers_give_the_same_features(process, content):
    model = read_model(content, None, LIMIT)
    assert describe(process, model, "gurobi") == describe(process, model, "highs")


def test_the_memory_limit_holds():
    rows = b"".join(b" x%d + y >= 1\n" % row for row in range(200_000))
    with SolverProcess(memory=2**20) as small, pytest.raises(InvalidInput, match="more than 1 MB"):
        describe(small, read_model(b"Minimize\n y\nSubject To\n" + rows + b"End", None, LIMIT))


CONSTRUCTS = {
    "quadratic constraints": (
        "quadratic_constraints",
        lambda m, x, y, b, row: m.addConstr(x * x + y * y <= 4),
    ),
    "SOS": ("sos_constraints", lambda m, x, y, b, row: m.addSOS(1, [x, y])),
    "indicator": ("general_constraints", lambda m, x, y, b, row: m.addConstr((b == 1) >> (x <= 1))),
    "general": ("general_constraints", lambda m, x, y, b, row: m.addGenConstrMax(x, [y], 1)),
    "nonlinear": ("general_constraints", lambda m, x, y, b, row: m.addConstr(x == gp.nlfunc.exp(y))),
    "lazy": ("lazy_constraints", lambda m, x, y, b, row: row.setAttr("Lazy", 1)),
    "several objectives": ("extra_objectives", lambda m, x, y, b, row: m.setObjectiveN(y + 0, 1, 1)),
    "piecewise": ("maximise", lambda m, x, y, b, row: m.setPWLObj(x, [0, 1, 10], [0, 5, 6])),
}


@pytest.mark.parametrize("format", ["mps", "lp"])
@pytest.mark.parametrize("name", CONSTRUCTS)
def test_what_highs_cannot_take_is_named_and_goes_to_gurobi(process, tmp_path, name, format):
    feature, change = CONSTRUCTS[name]
    model, optimum = written(change, tmp_path / f"model.{format}")
    with pytest.raises(NeedsGurobi, match=name):
        describe(process, model)
    with pytest.raises(SolverError, match=name):
        solved(process, model, "highs")
    assert describe(process, model, "gurobi")[feature] == 1
    assert solved(process, model, "gurobi").kpi["objective"] == pytest.approx(optimum, rel=1e-3)


def test_semi_integers_are_solved_or_refused(process, tmp_path):
    def change(model, x, *_):
        x.VType, x.LB = GRB.SEMIINT, 2

    model, optimum = written(change, tmp_path / "model.lp")
    assert describe(process, model)["semi_continuous"] == 1
    assert solved(process, model, "highs").kpi["objective"] == pytest.approx(optimum)
    with pytest.raises(SolverError, match="semi-integer"):
        solved(process, written(change, tmp_path / "model.mps")[0], "highs")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MPS.replace(b"ROWS", b"OBJSENSE MAXIMIZE\nROWS"), "OBJSENSE MAX"),
        (MPS.replace(b"ROWS\n", b"OBJNAME obj\nROWS\n N  other\n"), "OBJNAME"),
        (MPS.replace(b" x ", b" name "), "variable called NAME"),
        (MPS.replace(b"c  1", b"c  1e16"), "1e15 or more"),
        (LP.replace(b" x ", b" x[1,2] "), "square brackets"),
        (LP.replace(b"4 b", b"[ - 2 b^2 ] / 2"), "quadratic objective together with integer"),
        (b"Maximize\n [ 2 x * y ] / 2\nSubject To\n x + y <= 4\nEnd", "not convex"),
    ],
)
def test_highs_refuses_what_it_would_get_wrong(process, content, message):
    with pytest.raises(SolverError, match=message):
        solved(process, read_model(content, None, LIMIT), "highs")


def test_highs_solves_a_convex_objective(process):
    content = b"Maximize\n 2 x + [ - 2 x^2 + 4 x * y - 2 y^2 ] / 2\nSubject To\n y + z <= 1\nEnd"
    assert solved(process, read_model(content, None, LIMIT), "highs").kpi["objective"] == pytest.approx(
        3, 1e-4
    )


def test_outside_models(process, shared):
    folder = shared / "data/solver-files"
    statuses = {"Optimal": "solved", "Infeasible": "infeasible", "Unbounded": "unbounded"}
    for row in csv.DictReader((folder / "models.csv").read_text().splitlines()):
        model = read_model((folder / row["file"]).read_bytes(), row["file"], LIMIT)
        features = describe(process, model)
        assert all(features[name] == int(row[name]) for name in ("rows", "columns", "integers")), row
        if float(row["highs_seconds"]) < 0.2:
            outcome = solved(process, model, "highs")
            assert outcome.status == statuses[row["status"]], row
            assert not row["objective"] or outcome.kpi["objective"] == pytest.approx(
                float(row["objective"]), 1e-4
            )
