import json
import subprocess
import sys

import pytest

from tests.families.test_assembly import TOML
from tests.support.bases import knapsack
from tests.support.postgres import free_port
from tests.support.processes import run, run_json


def test_help_loads_nothing_heavy():
    script = "import sys, app.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "sqlalchemy", "fastapi", "pydantic", "httpx"} & set(loaded)


def test_the_api_process_opens_no_solver():
    script = "import sys, app.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"gurobipy", "highspy", "sklearn"} & set(loaded)


def test_solve_shows_the_plan(sqlite):
    assert run_json(sqlite, "solve", "--demand", "84,84,84")["objective"] == pytest.approx(8514.4, rel=1e-4)
    assert "p0, 34 units: A on " in run(sqlite, "solve", "--demand", "84,84,84").stdout
    assert run_json(sqlite, "solve", "--items", "64,64,40,24")["kpi"] == {"usage": 0.75}


def test_commands_go_to_a_server_and_errors_name_the_cause(server):
    remote = {"TUNEBASE_URL": server.url}
    run(None, "family", "set", "assembly", "--pin", "cuts=0,Presolve=2", **remote)
    assert run_json(None, "recommend", "--demand", "1,2,3", **remote)["configuration"] == {
        "Cuts": 0,
        "Presolve": 2,
    }
    assert "Cuts=0" in run(None, "recommend", "--demand", "1,2,3", "--format", "gurobi_cl", **remote).stdout
    failed = run(None, "recommend", "--demand", "1,2.5,3", "--json", check=False, **remote)
    assert (failed.returncode, failed.stdout, failed.stderr.startswith("Error: demand.1: ")) == (1, "", True)
    away = run(None, "family", "list", check=False, TUNEBASE_URL=f"http://127.0.0.1:{free_port()}")
    assert away.stderr.startswith("Error: TUNEBASE_URL: ")


def test_a_folder_of_models_is_tuned_in_one_command(sqlite, tmp_path):
    files = [tmp_path / f"day{seed}.lp" for seed in range(4)]
    for seed, file in enumerate(files):
        file.write_bytes(knapsack(seed))
    job = run_json(
        sqlite,
        "tune",
        "--family",
        "daily",
        "--solver",
        "highs",
        "--fixed",
        "mip_rel_gap=0",
        "--budget",
        2,
        *files[:3],
    )
    assert (job["status"], job["runs"] > 3) == ("done", True)
    assert run_json(sqlite, "recommend", files[3])["fixed"] == {"mip_rel_gap": 0, "threads": 1}
    tuned, alone = run_json(sqlite, "solve", files[3], "--family", "daily"), run_json(None, "solve", files[3])
    assert tuned["objective"] == pytest.approx(alone["objective"], rel=1e-4)
    assert "default" in run(sqlite, "evaluate", "--family", "daily", "--selector", "nearest").stdout


def test_a_model_that_only_gurobi_reads_gets_its_features_with_no_worker_running(sqlite, tmp_path):
    (tmp_path / "ring.lp").write_text("Maximize\n x + y\nSubject To\n q: [ x^2 + y^2 ] <= 8\nEnd\n")
    run(sqlite, "family", "create", "rings", "--solver", "gurobi")
    done = run(sqlite, "solve", tmp_path / "ring.lp", "--family", "rings", "--json")
    assert (json.loads(done.stdout)["objective"], done.stderr) == (pytest.approx(4, rel=1e-4), "")


def test_a_plant_of_ones_own(sqlite, tmp_path):
    (tmp_path / "plant.toml").write_bytes(TOML.replace(b"cell_price = 2500", b"cell_price = 3500"))
    run(sqlite, "family", "create", "mine", "--plant", tmp_path / "plant.toml")
    assert run_json(sqlite, "solve", "--family", "mine", "--demand", "84,84,84")[
        "objective"
    ] == pytest.approx(9514.4, rel=1e-4)


def test_the_demo(sqlite):
    shown = json.loads(run(sqlite, "demo", "--budget", 4, "--port", free_port(), "--exit", "--json").stdout)
    assert shown["job"]["status"] == "done"
    for solved in shown["solves"]:
        assert solved["recommended"]["objective"] == pytest.approx(solved["default"]["objective"], rel=2e-4)
    assert len(shown["solves"]) == 3
