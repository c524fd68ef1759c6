"""The worked example, installed as a user would and driven through the command."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import environment, run, run_json

EXAMPLE = Path(__file__).parents[2] / "examples" / "lot-sizing"
DATA = {"demand": [[40, 60, 20], [30, 0, 90]], "capacity": 150, "setup_cost": 200}
CHECK = """
from app.families.checks import check_family
from tunebase_lot_sizing import LotSizing
check_family(LotSizing(LotSizing.families[0]))
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory, needs):
    """The variables under which the plug-in is found."""
    target = tmp_path_factory.mktemp("plug-in")
    uv = needs(shutil.which("uv"), "uv")
    subprocess.run(
        [uv, "pip", "install", "-q", "--python", sys.executable, "--target", target, EXAMPLE], check=True
    )
    return {"PYTHONPATH": str(target)}


def test_it_keeps_the_contract(installed):
    subprocess.run([sys.executable, "-c", CHECK], env=environment(**installed), check=True)


def test_it_is_tuned_and_recommended_for(installed, sqlite):
    job = run_json(sqlite, "tune", "--family", "lot-sizing", "--budget", 1, **installed)
    assert job["status"] == "done"
    assert run_json(sqlite, "family", "show", "lot-sizing", **installed)["cases"] > 0

    ask = ("recommend", "--family", "lot-sizing", "--data")
    assert run_json(sqlite, *ask, json.dumps(DATA), **installed)["solver"] == "highs"
    refused = run(sqlite, *ask, json.dumps(DATA | {"capacity": 0}), check=False, **installed)
    assert refused.returncode != 0
    assert "data.capacity" in refused.stderr
