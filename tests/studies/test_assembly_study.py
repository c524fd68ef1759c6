from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from app.domain.family import Kpi
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.studies import assembly
from app.studies.assembly import lab, tables
from app.studies.assembly.experiment import METHODS, split
from app.studies.assembly.search import best_within
from app.studies.journal import open_journal


def test_whole_designs_are_held_out_and_never_trained_on():
    held_out, pool = split(100, 20, np.random.default_rng(0))
    assert len(set(held_out // 10)) == 2
    assert sorted([*held_out, *pool]) == list(range(100))


def test_finalists_are_those_that_beat_the_default_within_the_budget():
    steps = [({}, 5, 5), ({"a": 1}, 4, 4), ({"b": 1}, None, 1), ({"c": 1}, 6, 6), ({"d": 1}, 2, 2)]
    assert best_within(steps, budget=17, cutoff=10) == [{"a": 1}]
    assert best_within(steps, budget=18, cutoff=10) == [{"d": 1}, {"a": 1}]


@pytest.fixture
def lines():
    """Of the default's 20, each 100 s of tuning saves 1, each 100 instances 0.1, and replications differ."""
    cells = product([200, 400], [100, 800], range(3))
    lines = pd.DataFrame(cells, columns=["budget", "size", "replication"])
    par = 20 - lines.budget / 100 - lines["size"] / 1000 - (lines.replication - 1)
    portfolio = [frozenset(range(1 + (number > 0))) for number in lines.replication]
    figures = {
        "par": par,
        "cpu": 1.0,
        "timeouts": 0.0,
        "default par": 20,
        "default cpu": 2,
        "default timeouts": 0,
    }
    return tables.with_reductions(lines.assign(method="hydra", portfolio=portfolio, **figures))


def test_reductions_are_marginal_and_in_percent(lines):
    found = tables.reductions(lines).query("budget == 200 and size == 100").set_index("reduction in")
    assert list(found.loc[["PAR-10", "PAR-10 (%)", "CPU time (%)"], "mean"]) == [2.1, 10.5, 50]
    assert found.loc["PAR-10", "high"] == pytest.approx(2.1 + 4.303 / 3**0.5, abs=1e-3)
    assert pd.isna(found.loc["timed-out runs (%)", "mean"])


def test_effects_are_paired_within_replications(lines):
    found = tables.effects(lines).query("`reduction in` == 'PAR-10'").set_index("change")
    assert list(found.loc["100 to 800 instances at 400 s", ["low", "high"]]) == [3.5, 3.5]
    assert list(found.loc["200 to 400 s of tuning", ["low", "high"]]) == [10, 10]


def test_robustness_and_portfolio_stability(lines):
    assert tables.robustness(lines)["coefficient of variation"][0] == pytest.approx(1 / 2.1, abs=1e-3)
    assert list(tables.portfolios(lines).loc[0, ["members", "different"]]) == pytest.approx([5 / 3, 2])


def test_the_study_runs_on_highs_and_repeats_no_solve(tmp_path, monkeypatch):
    # On a busy machine so short a search may find nothing, and the selectors need something to choose.
    monkeypatch.setattr(lab, "best_within", lambda *search: best_within(*search) or [{"presolve": "off"}])
    result = assembly.run(tmp_path, "tiny")
    assert {line["method"] for line in result["tables"]["Reductions"]} == set(METHODS)
    default, best = result["tables"]["Case bases"][-2:]
    assert best["pairs"] == 2 * assembly.PRESETS["tiny"].instances
    assert 0 < best["PAR-10"] <= default["PAR-10"] <= 10 * result["kpi"]["cutoff"] + 1e-3
    assert (tmp_path / "reduction-par.png").read_bytes().startswith(b"\x89PNG")

    for solving in ("run_trial", "run_search"):
        monkeypatch.setattr(lab, solving, lambda *_: pytest.fail("solved again"))
    monkeypatch.setattr(assembly, "publish", lambda out, about, results, plots: results)
    assert assembly.run(tmp_path, "tiny")["Case bases"].to_dict("records") == result["tables"]["Case bases"]


def test_a_run_stopped_short_of_the_cutoff_is_not_a_timeout(tmp_path, monkeypatch):
    def hurried(process, family, model, trial):
        return run_trial(process, family, model, replace(trial, cap=trial.cap / 1000))

    with open_journal(tmp_path, "assembly", "tiny", 0) as journal, SolverProcess() as process:
        solves = lab.Lab(assembly.PRESETS["tiny"], 0, process, journal, lambda *step: None)
        solves.cutoff, solves.family = 1.0, replace(solves.family, kpi=Kpi("cpu", cutoff=1.0))
        monkeypatch.setattr(lab, "run_trial", hurried)
        assert not any(run.timed_out for run in solves.runs(1, {}))
