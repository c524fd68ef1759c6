import csv
import json
from pathlib import Path

import gurobipy as gp
import numpy as np
import pytest

from app.domain.errors import InvalidInput
from app.domain.family import Family
from app.importers import read

STATUSES = {
    "OPTIMAL": "solved",
    "LOCALLY_OPTIMAL": "solved",
    "TIME_LIMIT": "timeout",
    "WORK_LIMIT": "timeout",
}
# The figures in these are made up.
OLD_SOLVE = """\
Optimize a model with 3 rows, 4 columns and 9 nonzeros
Variable types: 0 continuous, 4 integer (4 binary)
Barrier solved model in 7 iterations and 0.10 seconds
Optimal objective 1.50000000e+00
Explored 12 nodes (30 simplex iterations) in 2.50 seconds
Optimal solution found (tolerance 1.00e-04)
Warning: max constraint violation (2.0e-02) exceeds tolerance
Best objective 2.000000000000e+00, best bound 2.000000000000e+00, gap 0.0000%
"""
OLD_TUNING = f"""\
Solving model using baseline parameter set with TimeLimit=60s

Solving with random seed #1 ...
{OLD_SOLVE}
Begin tuning (baseline runtime 2.50s)...

Testing candidate parameter set 1...

\tMIPFocus 1

Solving with random seed #1 ... runtime 2.75s+

Testing candidate parameter set 2...

\tCuts 0

Solving with random seed #1 ... runtime 1.00s

Tested 2 parameter sets in 6.25s

Baseline parameter set: runtime 2.50s

Improved parameter set 1 (runtime 1.00s):

\tCuts 0

"""


@pytest.fixture
def log(tmp_path):
    return tmp_path / "gurobi.log"


@pytest.fixture
def model(log):
    with (
        gp.Env(params={"LogToConsole": 0, "LogFile": str(log), "Threads": 1}) as env,
        gp.Model(env=env) as model,
    ):
        rng = np.random.default_rng(0)
        weights = rng.integers(1, 1000, (4, 30))
        x = model.addMVar(30, vtype="B", obj=-weights.sum(0) - rng.integers(1, 500, 30))
        model.addConstr(weights @ x <= weights.sum(1) // 2)
        yield model


def reading_of(text, path):
    path.write_text(text, newline="")
    return read(path)


def test_real_solves(model, log):
    model.Params.Cuts, model.Params.MIPGap, model.Params.Seed = 0, 0, 3
    model.optimize()
    objective, nodes = model.ObjVal, model.NodeCount
    model.optimize()
    model.reset()
    model.Params.Cuts, model.Params.NodeLimit = -1, 0
    model.optimize()

    reading = read(log)
    first, second = reading.cases
    assert (first.configuration, first.conditions, first.seed) == (
        {"Cuts": 0},
        {"MIPGap": 0, "Threads": 1},
        3,
    )
    assert (first.status, first.kpi["objective"], first.kpi["nodes"]) == ("solved", objective, nodes)
    assert first.solver_version == ".".join(map(str, gp.gurobi.version()))
    assert first.instance == second.instance == f"0x{model.Fingerprint & 0xFFFFFFFF:08x}"
    assert (second.status, second.configuration, second.conditions["NodeLimit"]) == ("timeout", {}, 0)
    assert "starts from the result of the one before" in reading.notes[0]


def test_several_objectives_are_one_run(model, log):
    model.update()
    model.setObjectiveN(-model.getVars()[0], 1, priority=1)
    model.optimize()
    [case] = read(log).cases
    assert (case.status, set(case.kpi)) == ("solved", {"runtime", "work"})


@pytest.mark.parametrize("output", [2, 3])
def test_a_real_tuning_and_the_solve_after_it(model, log, output):
    def stop_after_four_sets(tuned, where):
        if where == gp.GRB.Callback.MESSAGE and "parameter set 5" in log.read_text():
            tuned.terminate()

    model.Params.TuneTimeLimit, model.Params.TuneTrials, model.Params.TuneOutput = 120, 2, output
    model.Params.Presolve = 0
    model.tune(stop_after_four_sets)
    model.getTuneResult(min(1, model.TuneResultCount - 1))
    model.Params.LogFile, model.Params.LogToConsole = str(log), 0
    model.Params.Seed = 77
    model.optimize()

    reading = read(log)
    [tuning] = reading.tunings
    *tuned, after = reading.cases
    assert tuning.baseline.configuration == {"Presolve": 0}
    assert [(case.seed, case.status) for case in tuned[:2]] == [(0, "solved"), (1, "solved")]
    assert len({json.dumps(case.configuration) for case in tuned}) >= tuning.tested >= 1
    assert {case.source for case in tuned} == {"gurobi-tuner-log"}
    assert len(reading.candidates) == model.TuneResultCount - 1
    assert (after.seed, after.configuration) == (77, [*reading.candidates, {"Presolve": 0}][0])


def test_an_old_tuning(log):
    reading = reading_of(OLD_TUNING + OLD_SOLVE, log)
    runs = [(c.configuration, c.status, c.kpi["runtime"], c.conditions["TimeLimit"]) for c in reading.cases]
    assert runs == [
        ({}, "solved", 2.5, 60),
        ({"MIPFocus": 1}, "timeout", 2.75, 2.75),
        ({"Cuts": 0}, "solved", 1, 60),
    ]
    assert reading.candidates == [{"Cuts": 0}]
    assert "after tuning" in reading.notes[0]


def test_private_parameters_go_and_warnings_stay(log):
    opening = "Set parameter Username\nSet parameter LicenseID to value 998877\nSet parameter GURO_PAR_X to value 1\n"
    opening += (
        "Changed value of parameter mipfocus to 2\nRead LP format model from file C:\\Users\\ann\\day.lp\n"
    )
    [case] = reading_of(opening + OLD_SOLVE, log).cases
    assert (case.configuration, case.conditions, case.origin) == ({"MIPFocus": 2}, {}, f"{log}:6")
    assert case.instance.startswith("day-")
    assert "exceeds tolerance" in case.warnings[0]
    assert "guro_par_x" in case.warnings[1]


def test_a_log_that_is_cut_short_is_no_evidence(log):
    cut = OLD_SOLVE[: OLD_SOLVE.index("Explored")]
    assert [case.status for case in reading_of(cut + OLD_SOLVE, log).cases] == ["interrupted", "solved"]


def test_keys_follow_the_content(log, tmp_path):
    other = OLD_SOLVE.replace("2.50", "3.50")
    keys = [case.key for case in reading_of(OLD_SOLVE * 2, log).cases]
    again = reading_of((other + OLD_SOLVE * 2).replace("\n", "\r\n"), tmp_path / "copy.out").cases
    assert keys[0] != keys[1]
    assert [case.key for case in again[1:]] == keys


def test_a_default_is_not_taken_for_the_familys_fixed_value(log):
    [alone] = reading_of(OLD_SOLVE, log).cases
    [case] = read(log, Family("f", solver="gurobi", fixed={"MIPGap": 0.01, "Threads": 1})).cases
    assert (case.conditions, case.key) == ({"MIPGap": 1e-4, "Threads": 0}, alone.key)


def test_other_text_is_refused(log):
    with pytest.raises(InvalidInput, match="No Gurobi solve"):
        reading_of("Dear diary,\nnothing was solved today.\n", log)


def test_outside_logs(shared):
    folder = shared / "data/solver-files"
    rows = list(csv.DictReader((folder / "expected_logs.csv").read_text().splitlines()))
    for row in rows:
        cases = read(folder / row["file"]).cases
        assert len(cases) == sum(other["file"] == row["file"] for other in rows), row
        case = cases[int(row["run_index"])]
        assert case.status == STATUSES.get(row["status"], row["status"].lower()), row
        assert (case.solver_version, case.seed) == (row["version"], int(row["seed"])), row
        assert case.configuration | case.conditions == json.loads(row["parameters"]), row
        expected = {
            name: float(row[name]) for name in ("runtime", "work", "objective", "bound", "gap") if row[name]
        }
        assert {name: value for name, value in case.kpi.items() if name != "nodes"} == pytest.approx(
            expected
        ), row


def test_outside_tuner_logs(shared):
    folder = shared / "data/solver-files"
    for file, expected in json.loads((folder / "expected_tuner.json").read_text()).items():
        reading = read(folder / file)
        [tuning] = reading.tunings
        assert tuning.tested == expected["tested"]
        if tuning.tested is None:
            assert (tuning.baseline.mean_runtime, tuning.improved[0].mean_runtime) == (105.05, 1.11)
            continue
        assert (tuning.seconds, tuning.interrupted) == (expected["seconds"], expected["interrupted"])
        sets = zip(
            [tuning.baseline, *tuning.improved], [expected["baseline"], *expected["improved"]], strict=True
        )
        for found, wanted in sets:
            wanted["parameters"].pop("NodefileStart", None)
            assert (found.configuration, found.mean_runtime) == (
                wanted["parameters"],
                wanted.get("mean_runtime"),
            )
            solved = [
                c for c in reading.cases if c.configuration == found.configuration and c.status == "solved"
            ]
            assert found.runtimes == [case.kpi["runtime"] for case in solved] == wanted.get("runtimes", [])
        assert Path(file).name in reading.cases[0].origin
