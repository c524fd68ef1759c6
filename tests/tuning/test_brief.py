"""What a campaign makes of the owner's wishes, earlier cases and bad runs."""

from dataclasses import replace

import pytest

from app.domain.case import Status
from app.domain.errors import InvalidInput
from app.domain.family import Kpi
from app.domain.run import Outcome, Trial
from app.tuning.campaign import Campaign
from app.tuning.holdout import split
from app.tuning.recheck import Recheck
from app.tuning.search import Brief, Pause
from benchmarks.tuning.simulation import FAMILY, Landscape

LANDSCAPE = Landscape(0)


def test_fixed_parameters_are_never_tuned(job):
    family = replace(FAMILY, fixed={"Threads": 1, "Cuts": 2, "Presolve": 1})
    done = job(60, family=family, candidates=[{"cuts": 0, "MIPGap": 0.5, "rins": 7}])
    assert not any({"Cuts", "Presolve", "MIPGap"} & set(trial.configuration) for trial in done.trials)
    assert done.phase("candidates")[0].configuration == {"RINS": 7}


def test_a_good_candidate_is_raced_first_and_not_lost(job, tuned):
    good = tuned.findings.verified
    done = job(70, candidates=[good], seed=1)
    assert next(trial.configuration for trial in done.trials if trial.configuration) == good
    assert LANDSCAPE.factor(done.findings.verified) < 1.5 * LANDSCAPE.factor(good)


def test_what_is_served_is_checked_beside_the_new_best(job, tuned):
    done = job(90, serving=tuned.findings.verified, seed=1)
    assert tuned.findings.verified in [trial.configuration for trial in done.phase("check")]
    assert LANDSCAPE.factor(done.findings.verified) < 1.3 * LANDSCAPE.factor(tuned.findings.verified)


def test_a_banned_configuration_is_never_run(job, tuned):
    banned = tuned.findings.verified
    done = job(60, count=43, earlier=tuned.trials, candidates=[banned], banned=[banned])
    assert banned not in [trial.configuration for trial in done.trials]


def test_earlier_cases_give_a_head_start(job, tuned):
    cold, warm = (job(40, count=70, earlier=earlier) for earlier in ((), tuned.trials))
    assert LANDSCAPE.factor(warm.findings.details["best"]) < 0.7 * LANDSCAPE.factor(
        cold.findings.details["best"]
    )
    assert not {trial.seed for trial in warm.trials} & {trial.seed for trial in tuned.trials}


def test_untouched_instances_are_the_ones_held_back():
    instances = LANDSCAPE.instances(30)
    earlier = [Trial(key, {}, 0, None, 1, "") for key in list(instances)[6:]]
    assert set(split(Brief(FAMILY, instances, 100, earlier=earlier)).held_back) == set(list(instances)[:6])


@pytest.mark.parametrize(
    "outcome",
    [
        Outcome(Status.SOLVED, {"work": 0.05, "objective": 140.0}, 0.05),
        Outcome(Status.INFEASIBLE, {"work": 0.05}, 0.05),
        Outcome(Status.FAILED, {}, 0.05),
    ],
)
def test_a_setting_that_is_fast_because_it_is_wrong_does_not_win(job, outcome):
    def solve(trial):
        return outcome if trial.configuration.get("Presolve") == 2 else LANDSCAPE.solve(trial)

    done = job(250, solve=solve, candidates=[{"Presolve": 2}])
    assert done.findings.details["best"].get("Presolve") != 2 and done.findings.verified
    assert ({"Presolve": 2} in done.findings.details["dropped"]) == (outcome.status != Status.FAILED)


def test_infeasible_and_broken_instances_do_not_stop_it(job):
    keys = list(LANDSCAPE.instances(20))

    def solve(trial):
        outcome = LANDSCAPE.solve(trial)
        if trial.instance in keys[:4]:
            return Outcome(Status.FAILED, {}, 0.01)
        if trial.instance in keys[4:9] and outcome.status.finished:
            return Outcome(Status.INFEASIBLE, {"work": outcome.seconds}, outcome.seconds)
        return outcome

    done = job(200, count=20, solve=solve)
    assert done.findings.verified and not done.findings.details["dropped"]
    assert sum(trial.instance in keys[:4] for trial in done.phase("search")) < 20


@pytest.mark.parametrize("search", [Campaign, Recheck])
def test_it_gives_up_soon_when_every_run_fails(job, search):
    done = job(900, solve=lambda trial: Outcome(Status.FAILED), search=search, serving={"Cuts": 0})
    assert len(done.trials) < 10 and "Every run failed" in done.findings.summary


def test_solves_that_take_no_time_end_early_with_the_default(job):
    done = job(0.3, solve=lambda trial: Outcome(Status.SOLVED, {"work": 0.0, "objective": 1.0}), count=3)
    assert done.findings.verified is None and "so short" in done.findings.summary


def test_no_instances_is_nothing_to_do():
    campaign = Campaign(Brief(FAMILY, {}, 10))
    assert campaign.ask([]) is Pause.DONE and campaign.findings([]).verified is None


@pytest.mark.parametrize("change", [{"solver": None}, {"kpi": Kpi("objective")}, {"solver": "highs"}])
def test_a_family_that_cannot_be_tuned_is_refused(change):
    with pytest.raises(InvalidInput):
        Campaign(Brief(replace(FAMILY, **change), {}, 10))


@pytest.mark.parametrize("workers", [1, 8])
def test_a_recheck_keeps_only_what_still_beats_the_default(job, tuned, workers):
    good = tuned.findings.verified
    bad = max(({"Cuts": cuts} for cuts in range(4)), key=LANDSCAPE.factor)
    done = job(
        100, search=Recheck, serving=bad, candidates=[good], earlier=tuned.trials, count=60, workers=workers
    )
    assert done.findings.verified == good and done.findings.details["check"]["held_back"]
    assert done.spent == pytest.approx(100, rel=0.05)
    assert job(100, Landscape(0, effect=0), search=Recheck, serving=good).findings.verified is None


def test_a_recheck_too_short_to_tell_reports_no_check(job):
    done = job(3, Landscape(0, scale=1.5), search=Recheck, serving={"Cuts": 0}, count=3)
    assert done.phase("check") and "check" not in done.findings.details
