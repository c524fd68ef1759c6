import socket

import pytest

from app.domain.case import Status
from app.domain.errors import InvalidInput
from app.domain.family import Family, Kpi
from app.domain.model import ModelFile
from app.domain.run import Trial
from app.families.assembly import Assembly
from app.solvers.process import Crashed, SolverProcess, Stopped
from app.solvers.request import LicenceBusy, Request
from app.solvers.trials import run_trial
from tests.support.bases import knapsack

HARD = Assembly(Assembly.families[0]).model({"demand": [140, 140, 140]})
EASY = ModelFile(knapsack(0), "lp")
GUROBI = Family("f", solver="gurobi", fixed={"Threads": 1}, kpi=Kpi("work"))


def trial(configuration=None, cap=None):
    return Trial("", configuration or {}, 0, cap, 600, "")


def test_a_hang_or_a_stop_costs_one_run():
    with SolverProcess() as process:
        with pytest.raises(Crashed, match="did not answer"):
            process.call("app.solvers.highs:solve", Request(process.place(HARD)), seconds=0.2)
        with pytest.raises(Stopped):
            run_trial(process, GUROBI, HARD, trial(), stop=lambda: True)
        assert run_trial(process, GUROBI, EASY, trial()).status == Status.SOLVED


def test_running_out_of_memory_is_a_failed_run():
    with SolverProcess(memory=5 * 2**20) as process:
        outcome = run_trial(process, GUROBI, HARD, trial())
    assert (outcome.status, "more than 5 MB" in outcome.warnings[0]) == (Status.FAILED, True)


@pytest.mark.parametrize("family", Assembly.families, ids=lambda family: family.name)
def test_a_capped_run_is_a_timeout(family):
    with SolverProcess() as process:
        assert run_trial(process, family, HARD, trial(cap=0.05)).status == Status.TIMEOUT


def test_only_search_settings_reach_the_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gurobi.env").write_text("SolutionLimit 1\n")
    with SolverProcess() as process:
        plain = run_trial(process, GUROBI, EASY, trial())
        assert (plain.status, plain.kpi["work"]) == (
            Status.SOLVED,
            run_trial(process, GUROBI, EASY, trial({"MIPGap": 0.9})).kpi["work"],
        )
        with pytest.raises(InvalidInput):
            run_trial(process, GUROBI, EASY, trial({"ResultFile": str(tmp_path / "x.sol")}))


def test_a_licence_server_that_does_not_answer_is_tried_again(tmp_path, monkeypatch):
    licence, looks = tmp_path / "gurobi.lic", []
    monkeypatch.setenv("GRB_LICENSE_FILE", str(licence))
    with socket.socket() as closed, SolverProcess() as process:
        closed.bind(("127.0.0.1", 0))
        licence.write_text(f"TOKENSERVER=127.0.0.1\nPORT={closed.getsockname()[1]}\n")
        call = process.call
        monkeypatch.setattr(process, "call", lambda *arguments: looks.append(1) or call(*arguments))
        with pytest.raises(LicenceBusy, match="no seat is free") as error:
            run_trial(process, GUROBI, EASY, trial(), licence_wait=0)
        with pytest.raises(Stopped):
            run_trial(process, GUROBI, EASY, trial(), stop=lambda: len(looks) >= 3)
    assert str(tmp_path) not in str(error.value)
