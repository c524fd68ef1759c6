"""Runs the manual's examples, page by page, against a real service, with budgets cut to seconds."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import gurobipy
import pytest

from tests.support.bases import knapsack
from tests.support.processes import COMMAND, Server, environment

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These install something, run a benchmark, or keep running. The demo, serving and the plug-in have tests of
# their own.
NOT_RUN = re.compile(r"^(.*uv run |uv |pip |docker |tunebase serve|.*lot-sizing).*\n", re.MULTILINE)
SHORTER = {
    r"--budget \d+": "--budget 2",
    r"(tunebase study \S+)( --preset \S+)?": r"\1 --preset tiny",
    r"path/to/MIP-2016": "scenario",
}
# What the reader of an example is taken to have already.
READER = """
import gurobipy, warnings
warnings.filterwarnings("error", "tunebase(?!.*did not answer within)")
model = gurobipy.read("models/monday.mps")
run = lambda configuration: 1.5
"""


def examples(page):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    kept = [(kind, NOT_RUN.sub("", code)) for kind, code in blocks if "tunebase_lot_sizing" not in code]
    return [(kind, code) for kind, code in kept if code.strip()]


@pytest.fixture
def folder(tmp_path):
    """A user's files."""
    for name in ("models", "logs"):
        (tmp_path / name).mkdir()
    for seed, day in enumerate(("monday", "tuesday", "wednesday")):
        (tmp_path / "model.lp").write_bytes(knapsack(seed))
        logging = {"LogFile": str(tmp_path / "logs" / f"{day}.log"), "LogToConsole": 0}
        with gurobipy.Env(params=logging) as env, gurobipy.read(str(tmp_path / "model.lp"), env) as model:
            model.write(str(tmp_path / "models" / f"{day}.mps"))
            model.optimize()
    (tmp_path / "tune0.prm").write_text("Cuts 0\n")
    shutil.copy(ROOT / "app/families/assembly/plant.toml", tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, folder, sqlite, request):
    if "path/to/MIP-2016" in page.read_text():
        (folder / "scenario").symlink_to(request.getfixturevalue("shared") / "data/aslib/MIP-2016")
    with Server(sqlite) as server:
        server.wait("/readyz")
        variables = environment(sqlite, TUNEBASE_URL=server.url)
        variables["PATH"] = f"{COMMAND.parent}:{variables['PATH']}"
        for kind, code in examples(page):
            for pattern, shorter in {**SHORTER, r"(http://)?(127.0.0.1|localhost):8000": server.url}.items():
                code = re.sub(pattern, shorter, code)
            command = ["bash", "-ec", code] if kind == "sh" else [sys.executable, "-c", READER + code]
            done = subprocess.run(
                command, cwd=folder, env=variables, timeout=240, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
