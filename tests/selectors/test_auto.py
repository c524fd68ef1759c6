import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from app.domain.family import Kpi
from app.selectors import auto, family_best
from app.selectors.evidence import Evidence
from app.selectors.learning import policy, sample
from benchmarks.selection.worlds import KPI, chosen, halves, large_base, uniform

LEFT_AND_RIGHT = np.array([[0.2, 0, 0.5, 0.5, 0.5], [0.8, 0, 0.5, 0.5, 0.5]])
both_selectors = pytest.mark.parametrize("fit", [auto.fit, family_best.fit], ids=["auto", "family-best"])


@pytest.fixture
def random():
    return np.random.default_rng(0)


def measured(world, count, random):
    features, times = world.instances(count, random)
    return features, world.measured(times, random)


def first(chooser):
    return chooser.choose(LEFT_AND_RIGHT)[0]


@pytest.fixture(scope="module")
def by_half():
    return auto.fit(halves().evidence(60, np.random.default_rng(0)))


def test_noise_leaves_the_default_alone():
    bases = [
        first(auto.fit(uniform(np.ones(12)).evidence(60, np.random.default_rng(seed)))).basis
        for seed in range(12)
    ]
    assert bases.count("default") >= 11


def test_each_half_gets_its_configuration_with_a_true_gain(by_half, random):
    choice = first(by_half)
    assert chosen(by_half, LEFT_AND_RIGHT).tolist() == [1, 2]
    assert choice.basis == "per-instance"
    assert 0.4 < choice.gain.low < choice.gain.mean < choice.gain.high < 0.8
    assert choice.gain.mean == pytest.approx(halves().gain(by_half, random), abs=0.1)


@pytest.mark.parametrize("features", [[0.2, 0, 50, 0.5, 0.5], [np.nan] * 5], ids=["far", "unknown"])
def test_it_steps_back_outside_the_base(by_half, features):
    (choice,) = by_half.choose(np.array([features]))
    assert (choice.basis, choice.gain) == ("family-best", None)
    assert "far outside" in choice.reason


def test_an_empty_batch_has_no_choices(by_half):
    assert by_half.choose(np.empty((0, 5))) == []


def test_a_chooser_loads_without_scikit_learn(by_half):
    program = "import pickle, sys; pickle.load(sys.stdin.buffer); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], input=pickle.dumps(by_half)).returncode == 0


def test_one_better_configuration_is_the_family_best(random):
    choice = first(auto.fit(uniform([1, 1, 0.5]).evidence(40, random)))
    assert (choice.configuration, choice.basis) == (2, "family-best")
    assert choice.gain.low < 0.5 < choice.gain.high


def test_alternatives_complement_the_choice(random):
    features, times = measured(replace(uniform([1, 1.05, 3]), noise=0.01), 60, random)
    times[::4, :2] *= 10
    times[1::4, 2] *= 10
    choice = first(family_best.fit(Evidence.from_table(features, times, Kpi())))
    assert (choice.configuration, choice.alternatives[0]) == (0, 2)


@both_selectors
@pytest.mark.parametrize("default", [0, None])
@pytest.mark.parametrize("case", ["paired", "paired, features blind", "one run each"])
def test_easy_instances_do_not_flatter_a_configuration(fit, default, case, random):
    features, times = measured(replace(uniform([1, 1.3]), hardness=1.5, noise=0.1), 300, random)
    easy = features[:, 1] < -0.5
    if case == "one run each":
        times[:] = np.exp(features[:, 1:2]) * [1, 1.3] * random.lognormal(0, 0.1, times.shape)
        easy &= random.random(300) < 0.5
        times[easy, 0] = np.nan
    times[~easy, 1] = np.nan
    if case == "paired, features blind":
        features = random.random(features.shape)
    assert not chosen(fit(Evidence.from_table(features, times, KPI, default)), features).any()


def test_a_gain_needs_instances_of_like_hardness_on_both_sides(random):
    features, times = measured(replace(uniform([1, 1]), hardness=1.5), 300, random)
    times[np.arange(300), (features[:, 1] > 0).astype(int)] = np.nan
    assert first(auto.fit(Evidence.from_table(features, times, KPI, default=0))).basis == "default"


def test_it_learns_from_one_run_for_each_instance(random):
    assert chosen(auto.fit(halves(3).evidence(300, random, runs=1)), LEFT_AND_RIGHT).tolist() == [1, 2]


@both_selectors
@pytest.mark.parametrize("runs", [1, None])
def test_rare_timeouts_count_at_their_full_cost(fit, runs, random):
    features, times = measured(uniform([1, 0.4]), 300, random)
    times[random.random(300) < 0.1, 1] = KPI.cutoff
    if runs:
        times[np.arange(300), random.integers(2, size=300)] = np.nan
    evidence = Evidence.from_table(features, times, KPI, capped=times == KPI.cutoff)
    assert chosen(fit(evidence), features).mean() < 0.1


@both_selectors
@pytest.mark.parametrize("elsewhere", ["alone", "with the default"])
def test_runs_in_another_context_do_not_flatter(fit, elsewhere, random):
    features, times = measured(uniform([1, 1.3]), 50, random)
    loose = times * [np.nan if elsewhere == "alone" else 0.5, 0.05]
    evidence = Evidence.from_table(np.vstack([features] * 2), np.vstack([times, loose]), KPI, default=0)
    evidence = replace(evidence, instance=np.tile(np.arange(50), 2), context=np.repeat([0, 1], 50))
    assert not chosen(fit(evidence), features).any()


def test_a_faster_machine_is_no_gain(random):
    features, times = measured(uniform([1, 0.2]), 100, random)
    times[:50, 1] = times[50:, 0] = np.nan
    evidence = replace(Evidence.from_table(features, times, KPI, default=0), context=np.repeat([0, 1], 50))
    assert first(auto.fit(evidence)).basis == "default"


@both_selectors
def test_old_evidence_counts_for_less(fit, random):
    features, times = measured(uniform([1, 0.5, 0.9]), 120, random)
    times[80:] = times[80:, [0, 2, 1]]
    evidence = Evidence.from_table(features, times, KPI, default=0)
    assert first(fit(evidence)).configuration == 1
    assert first(fit(replace(evidence, weight=np.where(evidence.row < 80, 0.05, 1)))).configuration == 2


@both_selectors
@pytest.mark.parametrize("factor", [1, 0.6])
def test_a_race_leaves_no_lucky_winner(fit, factor, random):
    features, times = measured(uniform([1, factor, *np.full(300, 1.1)]), 40, random)
    tried = random.random(times.shape) < 0.05
    tried[:, :2] = True
    capped = tried & (times > times[:, 1:2]) & (np.arange(302) > 1)
    values = np.where(tried, np.where(capped, times[:, 1:2], times), np.nan)
    picks = set(chosen(fit(Evidence.from_table(features, values, KPI, 0, capped)), features))
    assert picks == {1} if factor < 1 else picks <= {0, 1}


@pytest.mark.parametrize(
    ("factors", "expected"),
    [
        ([1, 1, 1], (1, "family-best")),
        ([1, 0.8, 0.4], (2, "family-best")),
        ([1, 2, 1.5], (0, "default")),
    ],
)
def test_a_verified_winner_stands_until_it_is_beaten(factors, expected, random):
    choice = first(auto.fit(replace(uniform(factors).evidence(40, random), verified=1)))
    assert (choice.configuration, choice.basis) == expected


def test_per_instance_choice_can_beat_a_verified_winner(random):
    evidence = replace(halves(3).evidence(60, random), verified=1)
    assert chosen(auto.fit(evidence), LEFT_AND_RIGHT).tolist() == [1, 2]


def test_a_default_with_no_runs_is_not_beaten(random):
    features, times = measured(uniform([1, 0.5, 1]), 30, random)
    times[:, 0] = np.nan
    choice = first(auto.fit(Evidence.from_table(features, times, KPI, default=0)))
    assert choice.basis == "default"
    assert "no runs" in choice.reason


@pytest.mark.parametrize(
    ("kpi", "shift"),
    [
        (Kpi("objective"), lambda times: times - 8),
        (Kpi("objective"), lambda times: times + 1e5),
        (Kpi("gap"), lambda times: np.maximum(times - 6, 0)),
        (Kpi("profit", "max"), lambda times: 100 / times),
    ],
    ids=["negative", "offset", "zero", "maximised"],
)
def test_any_kpi_will_do(kpi, shift, random):
    features, times = measured(halves(3), 80, random)
    times[random.random(times.shape) < 0.2] = np.nan
    chooser = auto.fit(Evidence.from_table(features, shift(times), kpi, default=0))
    assert chosen(chooser, LEFT_AND_RIGHT).tolist() == [1, 2]
    assert first(chooser).gain.mean > 0


@pytest.mark.parametrize("width", [0, 3])
def test_features_are_not_needed(width, random):
    _, times = measured(uniform([1, 0.5]), 30, random)
    chooser = auto.fit(Evidence.from_table(np.full((30, width), np.nan), times, KPI, default=0))
    assert chosen(chooser, np.full((1, width), np.nan)).tolist() == [1]


def test_a_category_can_decide(random):
    features, times = measured(halves(3), 60, random)
    evidence = Evidence.from_table(np.floor(features[:, :1] * 4), times, KPI, default=0)
    choices = auto.fit(replace(evidence, categorical=np.array([True]))).choose(
        np.array([[1.0], [2.0], [-1.0]])
    )
    assert [choice.configuration for choice in choices[:2]] == [1, 2]
    assert choices[2].basis != "per-instance"


def test_a_label_that_is_always_new_is_not_outside_the_base(random):
    evidence = halves(3).evidence(60, random)
    evidence.features[:, 4], evidence.categorical[4] = np.arange(60), True
    assert chosen(auto.fit(evidence), LEFT_AND_RIGHT * [1, 1, 1, 1, -2]).tolist() == [1, 2]


def test_a_sampled_base_gives_the_same_answers_in_any_order(random, monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 150)
    monkeypatch.setattr(policy, "MOST_ROWS", 100)
    evidence = large_base(instances=400, configurations=4, runs=4, width=5)
    rows = random.permutation(400)
    moved = replace(evidence, features=evidence.features[rows], row=np.argsort(rows)[evidence.row])
    answers = auto.fit(evidence).choose(evidence.features)
    assert answers == auto.fit(moved.with_runs(random.permutation(1600))).choose(evidence.features)
    assert answers[0].basis == "per-instance"


@both_selectors
@pytest.mark.parametrize("seed", range(30))
def test_odd_small_bases_get_an_answer(fit, seed):
    random = np.random.default_rng(seed)
    rows, count, runs = random.integers(1, 30), random.integers(1, 5), random.integers(1, 120)
    kind = random.choice(3, runs, p=random.dirichlet([1, 1, 1]))
    evidence = Evidence(
        kpi=Kpi(cutoff=10),
        configurations=count,
        default=0 if seed % 2 else None,
        features=random.choice([0, 1, 1e300, np.nan], (rows, 2)),
        instance=random.integers(rows, size=rows),
        context=random.integers(1 + seed % 3, size=rows),
        row=random.integers(rows, size=runs),
        configuration=random.integers(count, size=runs),
        cost=np.where(kind == 2, 100, random.choice([0, 1, 5.0][: 1 + seed % 4], runs)).astype(float),
        censored=kind == 1,
        penalised=kind == 2,
        weight=random.choice([0.1, 1], runs),
        categorical=np.zeros(2, bool),
    )
    with np.errstate(divide="raise", invalid="raise"):
        choices = fit(evidence).choose(evidence.features)
    assert {choice.configuration for choice in choices} <= {
        evidence.default,
        *evidence.configuration[kind == 0],
    }


def test_configurations_tuned_for_one_instance_each_prove_nothing_and_the_reason_says_what_would():
    values = np.column_stack([np.full(20, 10.0), np.where(np.eye(20), 1, np.nan)])
    features = np.arange(20.0)[:, None]
    (choice,) = auto.fit(Evidence.from_table(features, values, KPI, default=0)).choose(features[:1])
    assert choice.basis == "default" and "method fill" in choice.reason


def test_one_instance_wonders_do_not_hide_a_configuration_that_is_proven():
    values = np.column_stack([np.full(60, 10.0), np.full(60, 3.0), np.where(np.eye(60), 0.01, np.nan)])
    values *= np.random.default_rng(0).lognormal(0, 0.1, values.shape)
    features = np.arange(60.0)[:, None]
    (choice,) = auto.fit(Evidence.from_table(features, values, KPI, default=0)).choose(features[:1])
    assert (choice.basis, choice.configuration) == ("family-best", 1)
