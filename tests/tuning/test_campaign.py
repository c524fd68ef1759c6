"""A campaign's decisions, on simulated solves whose true costs are known."""

from dataclasses import replace
from types import SimpleNamespace

import orjson
import pytest

from app.domain.family import Kpi
from app.domain.values import canonical
from app.solvers.parameters import parameters
from app.tuning.campaign import Campaign
from app.tuning.search import Pause
from benchmarks.tuning.selection import choices
from benchmarks.tuning.simulation import FAMILY, Landscape


def distinct(trials):
    return len({canonical([trial.instance, trial.configuration, trial.seed]) for trial in trials})


def test_it_verifies_a_gain_that_is_real(tuned):
    findings = tuned.findings
    truth = 1 - tuned.landscape.factor(findings.verified)
    assert truth > 0.5
    assert findings.gain.low - 0.05 < truth < findings.gain.high + 0.05
    check = findings.details["check"]
    assert check["held_back"] and check["measure"] == "kpi"
    assert len(check["pairs"]) == check["instances"]
    assert check["worst_slowdown"] == pytest.approx(
        max(one["tuned"] / one["default"] for one in check["pairs"])
    )
    runs = tuned.phase("check")
    saved = sum(run.outcome.seconds * (-1 if run.configuration else 1) for run in runs) / (len(runs) / 2)
    assert check["payback_solves"] == pytest.approx(tuned.spent / saved, abs=1)


def test_the_check_shares_no_instance_and_no_seed_with_the_search(tuned):
    checks = tuned.phase("check")
    others = [trial for trial in tuned.trials if trial.phase != "check"]
    assert not {trial.instance for trial in checks} & {trial.instance for trial in others}
    assert not {trial.seed for trial in checks} & {trial.seed for trial in others}
    assert {trial.cap for trial in checks} == {FAMILY.kpi.cutoff}


def test_search_runs_are_capped_far_below_the_cutoff(tuned):
    runs = tuned.phase("search")
    assert any(not run.outcome.status.finished for run in runs)
    assert sum(run.outcome.seconds for run in runs) / len(runs) < tuned.landscape.scale


def test_configurations_are_canonical_and_of_search_parameters(tuned):
    table = parameters("gurobi")
    for trial in tuned.trials:
        assert canonical(table.of_role(table.spell(trial.configuration, ""), "search")) == canonical(
            trial.configuration
        )


def test_the_ablation_names_what_matters_most(tuned):
    best, ablation = tuned.findings.verified, tuned.findings.details["ablation"]
    assert {entry["parameter"]: entry["value"] for entry in ablation} == best
    without = {name: value for name, value in best.items() if name != ablation[0]["parameter"]}
    assert tuned.landscape.factor(without) > 1.1 * tuned.landscape.factor(best)
    assert len(best) < max(len(trial.configuration) for trial in tuned.trials)


def test_a_new_process_carries_on_from_stored_trials(tuned):
    stored = [replace(trial, note=orjson.loads(orjson.dumps(trial.note))) for trial in tuned.trials]
    for count in range(0, len(stored), 17):
        assert Campaign(tuned.brief).ask(stored[:count]) == replace(tuned.trials[count], outcome=None)
    assert Campaign(tuned.brief).ask(stored) is Pause.DONE


def test_findings_can_be_read_at_any_moment(tuned):
    checking = tuned.trials.index(tuned.phase("check")[0])
    for count in (0, 1, 4, 5, 40, checking, checking + 1, checking + 3):
        trials = tuned.trials[:count]
        findings = Campaign(tuned.brief).findings([*trials, replace(tuned.trials[count], outcome=None)])
        assert findings.verified is None and "nothing changes" in findings.summary
        orjson.dumps(findings.details)


def test_an_extension_checks_again_on_fresh_seeds(job, tuned):
    longer = job(330, count=len(tuned.brief.instances), trials=tuned.trials)
    added = longer.trials[len(tuned.trials) :]
    assert {"search", "check"} <= {trial.phase for trial in added}
    assert not {trial.seed for trial in added} & {trial.seed for trial in tuned.trials}
    held_back = {trial.instance for trial in longer.phase("check")}
    assert not any(trial.instance in held_back for trial in longer.trials if trial.phase != "check")
    assert longer.spent == pytest.approx(330, rel=0.05) and longer.findings.verified
    halfway = Campaign(longer.brief).findings(longer.trials[: len(tuned.trials) + 5])
    assert halfway.verified == tuned.findings.verified


def test_a_small_extension_loses_nothing(job, tuned):
    assert job(256, count=len(tuned.brief.instances), trials=tuned.trials).findings.verified


@pytest.mark.parametrize(("budget", "workers"), [(60, 1), (120, 2), (400, 32)])
def test_it_keeps_the_budget_and_repeats_no_run(job, budget, workers):
    done = job(budget, Landscape(1), workers=workers)
    assert done.spent == pytest.approx(budget, rel=0.05)
    assert distinct(done.trials) == len(done.trials)


def test_there_is_work_for_32_workers_throughout(tuned):
    for count in range(3, len(tuned.trials) // 2, 40):
        trials, campaign = tuned.trials[:count], Campaign(tuned.brief)
        for _ in range(32):
            trials.append(campaign.ask(trials))
        assert distinct(trials) == count + 32


@pytest.mark.parametrize("budget", [0.01, 5])
def test_a_tiny_budget_ends_with_the_default(job, budget):
    done = job(budget)
    assert done.findings.verified is None
    assert 0 < done.spent <= 1.05 * budget


def test_a_modest_gain_is_gauged_and_gets_a_longer_check(job, tuned):
    modest = job(250, Landscape(1, effect=0.2))
    assert sum(not trial.configuration for trial in modest.phase("gauge")) >= 2 and not tuned.phase("gauge")
    lengths = [sum(trial.outcome.seconds for trial in done.phase("check")) for done in (modest, tuned)]
    assert lengths[0] > 1.4 * lengths[1]


def test_luck_is_seldom_verified(job):
    flat = (job(70, Landscape(seed, effect=0), seed=seed) for seed in range(12))
    assert sum(done.findings.verified is not None for done in flat) <= 1


@pytest.mark.parametrize("count", [1, 2, 3])
def test_with_few_instances_it_says_that_only_seeds_are_fresh(job, count):
    done = job(150, count=count)
    assert done.landscape.factor(done.findings.verified) < 0.7
    assert not done.findings.details["check"]["held_back"]
    assert "Only the seeds" in done.findings.summary


@pytest.mark.parametrize(("scale", "budget"), [(0.005, 1), (200, 24_000)])
def test_solves_of_any_length_need_no_cutoff(job, scale, budget):
    done = job(budget, Landscape(0, scale=scale), count=20, family=replace(FAMILY, kpi=Kpi("work")))
    assert done.landscape.factor(done.findings.verified or {}) < 0.7
    assert 0.85 * budget < done.spent < 1.05 * budget


def test_instances_that_never_finish_are_tuned_on_the_gap(job):
    done = job(300, Landscape(0, scale=10), family=replace(FAMILY, kpi=Kpi("work", cutoff=1)))
    assert done.findings.details["check"]["measure"] == "gap"
    assert {trial.cap for trial in done.trials} == {1}
    assert done.landscape.factor(done.findings.verified) < 0.6


def test_a_gap_short_of_the_cutoff_verifies_nothing(job):
    done = job(100, Landscape(0, scale=1000))
    assert done.findings.verified is None and done.spent <= 105


@pytest.fixture(scope="module")
def mixed(job):
    return job(700, Landscape(1, kinds=2), family=replace(FAMILY, features=("kind", "size")))


def test_each_kind_is_searched_from_the_start(mixed):
    early = [trial for trial in mixed.trials[:120] if trial.phase == "complement"]
    assert {trial.instance.split()[0] for trial in early} == {"0", "1"}


def test_the_portfolio_is_run_beside_what_is_checked(mixed):
    best, *others = mixed.findings.details["portfolio"]
    assert best == mixed.findings.verified and others
    for member in (best, *others):
        assert (
            len({trial.instance for trial in mixed.phase("portfolio") if trial.configuration == member}) >= 12
        )


def test_the_check_measures_choosing_by_instance(mixed):
    details, factor = mixed.findings.details, mixed.landscape.factor
    truth = 1 - sum(min(factor(member, kind) for member in details["portfolio"]) for kind in (0, 1)) / 2
    check = details["portfolio_check"]
    assert check["held_back"] and check["gain"]["low"] - 0.05 < truth < check["gain"]["high"] + 0.05
    assert check["gain"]["mean"] > details["check"]["gain"]["mean"]
    assert "Choosing from the portfolio" in mixed.findings.summary
    assert mixed.spent == pytest.approx(700, rel=0.05)


def test_auto_then_chooses_by_instance_and_beats_the_family_best(mixed):
    brief, best, factor = mixed.brief, mixed.findings.verified, mixed.landscape.factor
    unseen = {kind: {"kind": float(kind), "size": 0.0} for kind in (0, 1)}
    arena = SimpleNamespace(family=brief.family, problem=SimpleNamespace(scaled=True), unseen=unseen)
    chosen = choices(arena, "auto", brief.instances, mixed.trials, best)
    assert sum(factor(chosen[kind], kind) for kind in unseen) < 0.85 * sum(
        factor(best, kind) for kind in unseen
    )


def test_a_uniform_family_spends_little_on_complements(tuned):
    assert len(tuned.findings.details["portfolio"]) == 1 and "portfolio_check" not in tuned.findings.details
    assert sum(trial.outcome.seconds for trial in tuned.phase("complement", "portfolio")) < 0.08 * tuned.spent
