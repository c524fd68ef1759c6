"""Campaigns on the real solvers."""

import numpy as np
import pytest

from app.domain.family import Family, Kpi
from app.families.lp import LpWriter
from app.tuning.campaign import Campaign
from app.tuning.local import run_search
from app.tuning.search import Brief


def knapsacks(seed, integer):
    rng, writer = np.random.default_rng(seed), LpWriter()
    names = [writer.variable(f"x{j}", -int(rng.integers(20, 60)), integer=integer) for j in range(14)]
    for _ in range(3):
        writer.row(zip(rng.integers(10, 50, 14).tolist(), names, strict=True), "<=", 200)
    return writer.file()


@pytest.mark.parametrize(
    ("solver", "threads", "kpi", "integer", "budget"),
    [
        ("gurobi", "Threads", "work", True, 0.3),
        ("gurobi", "Threads", "runtime", False, 0.1),
        ("highs", "threads", "cpu", True, 0.6),
        ("highs", "threads", "runtime", False, 0.1),
    ],
)
def test_a_campaign_runs_to_its_end_and_resumes_without_a_solve(solver, threads, kpi, integer, budget):
    family = Family("knapsacks", solver=solver, default={}, fixed={threads: 1}, kpi=Kpi(kpi))
    models = {str(seed): knapsacks(seed, integer) for seed in range(3)}
    campaign = Campaign(Brief(family, {key: {"integers": 14.0 * integer} for key in models}, budget))
    heard = []
    trials = run_search(campaign, family, models.get, on_trial=heard.append)
    assert heard == trials and any(trial.configuration for trial in trials)
    assert not [trial.outcome.warnings for trial in trials if trial.outcome.status == "failed"]
    assert not campaign.findings(trials).details["dropped"]
    assert run_search(campaign, family, models.get, trials) == trials
