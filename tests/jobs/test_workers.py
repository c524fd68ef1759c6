import signal
from collections import Counter

import psutil
import pytest

from app.cli import in_process
from app.settings import Settings
from tests.support.bases import all_cases, assembly_case, knapsack, knapsacks, ok, refused
from tests.support.processes import Process, run, run_json
from tests.support.waiting import until


def job_when(api, job, condition):
    return until(
        lambda: (now := ok(api.get(f"/jobs/{job['id']}"))) and (condition(now) or now["error"]) and now
    )


def ended(api, job):
    return job_when(api, job, lambda now: now["status"] not in ("queued", "running"))


def each_run_is_stored_once(api, job):
    runs = Counter(
        str([case[name] for name in ("data", "configuration", "seed", "cutoff")]) for case in all_cases(api)
    )
    assert (len(runs), max(runs.values())) == (job["runs"], 1)


def test_another_worker_finishes_the_job_of_one_that_was_killed(api, database):
    job = ok(api.post("/jobs", json={"family": "knapsacks", "budget": 3, "instances": knapsacks(api)}))
    with Process(database, "worker") as first:
        job_when(api, job, lambda now: now["runs"] >= 3)
        (solver,) = psutil.Process(first.process.pid).children()
        first.kill()
    before = all_cases(api)
    until(lambda: not solver.is_running() or solver.status() == psutil.STATUS_ZOMBIE)
    with Process(database, "worker"), Process(database, "worker"):
        job = ended(api, job)
    assert job["status"] == "done"
    assert all_cases(api)[: len(before)] == before
    each_run_is_stored_once(api, job)


def test_sigterm_hands_a_solve_back_and_a_crash_costs_one_run(api, database):
    job = ok(api.post("/jobs", json={"family": "assembly-highs", "budget": 600}))
    with Process(database, "worker") as worker:
        until(lambda: psutil.Process(worker.process.pid).children())
        assert worker.stop() == 0
        assert ok(api.get(f"/jobs/{job['id']}"))["workers"] == 0
        worker.start()
        (solver,) = until(lambda: psutil.Process(worker.process.pid).children())
        solver.send_signal(signal.SIGKILL)
        job_when(api, job, lambda now: now["runs"] >= 2)
        assert ok(api.post(f"/jobs/{job['id']}/cancel"))["status"] == "cancelled"
        job_when(api, job, lambda now: now["findings"])
    assert [case["status"] for case in all_cases(api)].count("failed") == 1


def test_a_job_can_be_cancelled_resumed_and_extended(api, database):
    job = ok(api.post("/jobs", json={"family": "knapsacks", "budget": 1, "instances": knapsacks(api)}))
    ok(api.post(f"/jobs/{job['id']}/cancel"))
    first = run_json(database, "tune", "--resume", job["id"])
    refused(api.post(f"/jobs/{job['id']}/resume"), 409, "more budget")
    second = run_json(database, "tune", "--resume", job["id"], "--budget", 2)
    assert (first["status"], second["status"], second["budget"]) == ("done", "done", 3)
    assert first["spent"] < second["spent"]
    each_run_is_stored_once(api, second)


def test_gurobis_tuner_then_the_runs_that_hydra_lacks(sqlite):
    job = run_json(
        sqlite,
        "tune",
        "--method",
        "gurobi-tuner",
        "--budget",
        4,
        "--demand",
        "20,20,20",
        "--demand",
        "30,10,20",
    )
    assert job["status"] == "done"
    with in_process.client(Settings(database_url=sqlite)) as api:
        cases = all_cases(api)
        assert len(cases) == job["runs"] - 2
        assert {str(case["data"]) for case in cases if case["configuration"] == {}} == {
            str(case["data"]) for case in cases
        }
        assert all(case["seed"] >= 1000 and case["solver_version"] for case in cases)
        ok(api.post("/cases", json=[assembly_case({"Cuts": 0}, 1e-6, demand=[n, 10, 10]) for n in (1, 2, 3)]))
        run(sqlite, "tune", "--method", "fill", "--budget", 10)
        assert (
            len({str(case["data"]) for case in all_cases(api) if case["configuration"] == {"Cuts": 0}}) == 5
        )


def test_a_model_too_large_for_the_licence_fails_its_job_and_says_so(sqlite, tmp_path):
    (tmp_path / "large.lp").write_bytes(knapsack(0, items=2100))
    done = run(
        sqlite,
        "tune",
        "--family",
        "large",
        "--solver",
        "gurobi",
        "--budget",
        5,
        tmp_path / "large.lp",
        check=False,
    )
    if done.returncode == 0:
        pytest.skip("needs Gurobi's size-limited licence")
    assert "too large for Gurobi's size-limited licence" in done.stderr
    assert [job["status"] for job in run_json(sqlite, "job", "list")] == ["failed"]


def test_a_worker_computes_the_features_that_only_gurobi_can(api, database):
    knapsacks(api, "gurobi", count=0)
    text = "Maximize\n x + y\nSubject To\n c: x + y <= 3\n q: [ x^2 + y^2 ] <= 4\nEnd\n"
    response = api.post("/models", content=text)
    assert (response.status_code, response.json()["features"]) == (202, None)
    model = response.json()["id"]
    ok(
        api.post(
            "/cases", json={"family": "knapsacks", "model": model, "configuration": {}, "status": "failed"}
        )
    )
    with Process(database, "worker"):
        until(lambda: ok(api.get(f"/models/{model}"))["features"])
    assert all_cases(api)[0]["features"]["columns"] == 2


def test_jobs_that_cannot_run_are_refused(api):
    knapsacks(api, count=0)
    refused(api.post("/jobs", json={"family": "bin-packing"}), 422, "no solver")
    refused(api.post("/jobs", json={"family": "assembly-highs", "method": "gurobi-tuner"}), 422, "method")
    refused(api.post("/jobs", json={"family": "knapsacks"}), 422, "instances")
    refused(api.post("/jobs", json={"family": "knapsacks", "sample": 3}), 422, "sample")
    refused(api.post("/jobs", json={"instances": [{"demand": [1, -1, 1]}]}), 422, "instances.0.demand.1")
    for field, value in (("budget", 0), ("budget", 1e50), ("sample", -1), ("sample", 10**6), ("seed", -1)):
        refused(api.post("/jobs", json={field: value}), 422, field)
    refused(api.post("/jobs/any/resume", json={"budget": -1}), 422, "budget")
    assert ok(api.get("/jobs")) == []
