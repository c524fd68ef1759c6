"""The client against a real service and real solvers."""

import json
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

import gurobipy as gp
import highspy
import numpy as np
import pytest

from tunebase_client import Client, ServiceError, TunebaseWarning, solve

pytestmark = pytest.mark.filterwarnings("error::tunebase_client.TunebaseWarning")


@pytest.fixture
def family(server, monkeypatch):
    """Creates a family that recommends this configuration, and points the environment at its service."""
    monkeypatch.setenv("TUNEBASE_URL", server.url)
    monkeypatch.delenv("TUNEBASE_TOKEN", raising=False)

    def create(solver, pin, **more):
        name = uuid.uuid4().hex[:12]
        server.http.post("/families", json={"name": name, "solver": solver, **more}).raise_for_status()
        server.http.patch(f"/families/{name}", json={"pin": pin}).raise_for_status()
        return name

    return create


@pytest.fixture
def model():
    with gp.Env(params={"OutputFlag": 0}) as env, gp.Model(env=env) as model:
        x = model.addVars(3, vtype="B", name="x")
        model.addConstr(2 * x[0] + 3 * x[1] + 4 * x[2] <= 6)
        model.setObjective(3 * x[0] + 4 * x[1] + 5 * x[2], gp.GRB.MAXIMIZE)
        yield model


def cases(server, name):
    return server.http.get("/cases", params={"family": name}).json()["cases"]


def test_gurobi_gets_the_advice_and_the_service_the_result(server, family, model, tmp_path):
    name = family(
        "gurobi", {"MIPFocus": 1, "Presolve": 2, "MIRCuts": 2}, fixed={"Threads": 1, "MIPGap": 0.01}
    )
    model.Params.Presolve, model.Params.Cuts, model.Params.Seed, model.Params.TimeLimit = 0, 0, 7, 60
    model.Params.LogFile = str(tmp_path / "private.log")
    during = set()

    def callback(solving, where):
        during.add((solving.Params.MIPFocus, solving.Params.Presolve, solving.Params.MIRCuts))

    result = solve(model, name, callback=callback, keep=["mipgap"], instance="monday")

    assert (model.ObjVal, result.status, result.reported) == (8, "solved", True)
    assert (result.applied, during) == ({"MIPFocus": 1, "Threads": 1}, {(1, 0, -1)})
    [case] = cases(server, name)
    assert case["configuration"] == {"Cuts": 0, "MIPFocus": 1, "Presolve": 0}
    assert (case["seed"], case["cutoff"], case["conditions"]["MIPGap"]) == (7, 60, 1e-4)
    assert (case["instance"], case["source"], case["features"]["columns"]) == ("monday", "production", 3)
    assert case["kpi"]["objective"] == 8
    assert "private.log" not in json.dumps(case)


def test_advice_does_not_pass_for_the_users_own(server, family, model):
    name = family("gurobi", {"MIPFocus": 1})
    solve(model, name)
    server.http.patch(f"/families/{name}", json={"pin": {"MIPFocus": 2}})
    model.reset()
    solve(model, name)
    assert [case["configuration"] for case in cases(server, name)] == [{"MIPFocus": 1}, {"MIPFocus": 2}]
    assert model.Params.MIPFocus == 0


def test_a_second_solve_of_a_solved_model_is_not_reported(server, family, model):
    name = family("gurobi", {})
    solve(model, name)
    with pytest.warns(TunebaseWarning, match="solved before"):
        solve(model, name)
    assert len(cases(server, name)) == 1


def test_a_model_that_only_gurobi_reads(server, family, model):
    model.update()
    model.addSOS(1, model.getVars())
    result = solve(model, family("gurobi", {"Cuts": 1}))
    assert (model.ObjVal, result.applied, result.reported) == (5, {"Cuts": 1}, True)


def test_an_exception_reaches_the_user(server, family, model):
    name = family("gurobi", {"MIPFocus": 1})
    model.setObjective(model.addVar(ub=1) * model.addVar(ub=1))
    model.Params.NonConvex = 0
    with pytest.raises(gp.GurobiError, match="not PSD"):
        solve(model, name)
    assert (model.Params.MIPFocus, cases(server, name)) == (0, [])


@pytest.mark.parametrize("features", [None, {"stops": np.int64(40), "vans": np.nan}])
def test_highs(server, family, features):
    pin = {"mip_allow_restart": False, "presolve": "on"}
    name = family("highs", pin, fixed={"threads": 1}, features=list(features or ()))
    highs = highspy.Highs()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("presolve", "off")
    highs.addConstr(2 * highs.addIntegral(ub=10, obj=-1) <= 7)
    during = set()
    highs.cbMipSolution.subscribe(lambda event: during.add(highs.getOptionValue("mip_allow_restart")[1]))

    result = solve(highs, name, features=features)

    assert (highs.getObjectiveValue(), result.kpi["objective"], during) == (-3, -3, {False})
    assert highs.getOptionValue("mip_allow_restart")[1] is True
    [case] = cases(server, name)
    assert case["configuration"] == {"mip_allow_restart": False, "presolve": "off"}
    assert case["conditions"]["threads"] == 0
    assert case["features"] == {"stops": 40, "vans": None} if features else case["features"]["rows"] == 1


def test_a_refusal_is_a_warning(family, model):
    for name, message in [("no-such-family", "no-such-family"), (family("highs", {}), "is for highs")]:
        with pytest.warns(TunebaseWarning, match=message):
            result = solve(model, name)
        assert (model.ObjVal, result.applied, result.reported) == (8, {}, False)


@pytest.mark.parametrize(("listening", "message"), [(False, "cannot be reached"), (True, "within 0.3 s")])
def test_a_service_that_is_down_or_silent(model, listening, message):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        client = Client(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.3)
        with client, pytest.warns(TunebaseWarning, match=message):
            result = solve(model, "routing", client=client)
    assert (model.ObjVal, result.recommendation) == (8, None)


def test_a_report_whose_answer_is_lost_is_stored_once(server, family):
    name = family(None, {"algorithm": "greedy"}, features=["stops"])
    tokens = []

    class LosesTheFirstAnswer(BaseHTTPRequestHandler):
        def do_POST(self):
            tokens.append(self.headers["Authorization"])
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = server.http.post(self.path, json=body)
            if len(tokens) > 1:
                self.send_response(answer.status_code)
                self.end_headers()
                self.wfile.write(answer.content)

    case = {"features": {"stops": 1}, "configuration": {"algorithm": "greedy"}, "status": "solved"}
    with HTTPServer(("127.0.0.1", 0), LosesTheFirstAnswer) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        with Client(f"http://127.0.0.1:{relay.server_port}", "a-token", timeout=60) as client:
            client.report(name, case | {"kpi": {"runtime": 1}})
            with pytest.raises(ServiceError, match="needs the family's KPI"):
                client.report(name, case)
        relay.shutdown()
    assert (tokens, len(cases(server, name))) == (["Bearer a-token"] * 3, 1)
