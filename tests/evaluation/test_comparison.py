import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from app.domain.errors import InvalidInput
from app.domain.family import Kpi
from app.evaluation import comparison, evaluate
from app.evaluation.aslib import evaluate_scenario
from app.selectors.evidence import Evidence

KPI = Kpi(cutoff=10)


def halves(size=40):
    """The default takes 4. Each other configuration takes 1 in its own half, and 8 or too long elsewhere."""
    side = np.arange(size) % 2
    values = np.column_stack([np.full(size, 4.0), np.where(side, 8.0, 1), np.where(side, 1.0, 20)])
    return (10.0 * side + np.linspace(0, 1, size))[:, None], values


def scores(evidence, selectors=("nearest",)):
    report = evaluate(evidence, selectors)
    json.dumps(asdict(report), allow_nan=False)
    return {score.name: score for score in report.scores}


def test_figures_match_those_worked_out_by_hand():
    found = scores(Evidence.from_table(*halves(), KPI, default=0))
    assert list(found) == ["default", "family-best", "nearest", "oracle"]
    assert found["default"].par.mean == 4
    nearest = found["nearest"]
    assert (nearest.par.mean, nearest.gain.mean, nearest.gap_closed.mean) == (1, 0.75, 1)
    assert (nearest.scored, nearest.timeouts, nearest.worst_slowdown) == (40, 0, 0.25)


def test_a_verified_configuration_gets_a_row_that_is_marked_and_reaches_no_selector():
    evidence = Evidence.from_table(*halves(), KPI, default=0)
    found = scores(replace(evidence, verified=2), ())
    assert found["family-best"] == scores(evidence, ())["family-best"]
    verified = found["verified"]
    assert not verified.held_out
    assert (verified.par.mean, verified.mean_kpi) == (50.5, 5.5)
    assert (verified.timeouts, verified.worst_slowdown) == (20, 2.5)


def test_missing_and_stopped_runs_are_counted_and_never_filled_in():
    features, values = halves()
    values[:3, 0], values[3:5, 0] = np.nan, 0.5
    evidence = Evidence.from_table(features, values, KPI, default=0, capped=values == 0.5)
    report = evaluate(evidence, ("nearest",))
    default, _, nearest, oracle = report.scores
    assert (default.scored, default.never_run, default.stopped_early, default.par.mean) == (35, 3, 2, 4)
    assert (nearest.compared, len(report.pairs), oracle.par.mean) == (35, 35, 1)
    assert "default 3 never run and 2 stopped early" in report.notes[0]


def test_noise_shows_no_gain_even_when_each_instance_has_two_rows():
    rng = np.random.default_rng(0)
    features, values = rng.random((200, 2)), rng.uniform(1, 9, (200, 6))
    twice = Evidence.from_table(np.tile(features, (2, 1)), np.tile(values, (2, 1)), KPI, default=0)
    found = scores(replace(twice, instance=np.arange(400) % 200, context=np.arange(400) // 200))
    assert found["nearest"].scored == 200
    assert found["nearest"].gain.low < 0 < found["nearest"].gain.high < found["oracle"].gain.low


def test_a_score_is_reported_in_its_own_units():
    report = evaluate(Evidence.from_table(*halves(), Kpi("usage", "max")), ("nearest",))
    best, nearest, _ = report.scores
    assert (report.baseline, best.par.mean, nearest.par.mean) == ("family-best", 10.5, 14)
    assert nearest.gain.mean == pytest.approx(1 / 3)
    assert {(pair.baseline, pair.recommended) for pair in report.pairs} == {(20, 20), (1, 8)}


@pytest.mark.parametrize("size", [0, 1])
def test_too_few_instances_give_a_note_and_no_figures(size):
    report = evaluate(Evidence.from_table(*halves(size), KPI, default=0))
    assert not report.scores
    assert "two instances" in report.notes[0]


@pytest.mark.parametrize("seed", range(12))
def test_ragged_bases_give_json_that_accounts_for_every_instance(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 1, 5, 50, np.nan, np.nan], (2 + seed, 4))
    values[:, 3] = rng.choice([1, 50])
    kpi = [KPI, Kpi(), Kpi("usage", "max")][seed % 3]
    capped = rng.random(values.shape) < (1 if seed > 8 else 0.4)
    evidence = Evidence.from_table(rng.random((len(values), 2)), values, kpi, [0, None][seed % 2], capped)
    for score in scores(evidence, ("auto", "nearest-portfolio")).values():
        assert score.scored + score.never_run + score.stopped_early == len(values)


def test_a_large_base_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_RUNS", 450)
    steps = []
    evidence = Evidence.from_table(*halves(300), KPI)
    report = evaluate(evidence, ("nearest",), progress=lambda *step: steps.append(step))
    assert "150 of the 300" in report.notes[0]
    assert steps[-1] == (len(steps), len(steps))


def test_the_curve_tells_a_hard_pattern_from_one_already_learnt():
    position = np.random.default_rng(0).random((400, 1))
    stripes = np.where((position * 100).astype(int) % 2 == [0, 1], 1.0, 5.0)
    assert evaluate(Evidence.from_table(position, stripes, KPI), ("nearest",)).curve.verdict == "helps"
    assert evaluate(Evidence.from_table(*halves(80), KPI), ("nearest",)).curve.verdict == "flat"
    assert evaluate(Evidence.from_table(*halves(24), KPI), ("nearest",)).curve.verdict == "unclear"


def test_a_misspelt_selector_is_refused():
    with pytest.raises(InvalidInput, match="Did you mean 'hydra'"):
        evaluate(Evidence.from_table(*halves(), KPI), ("hidra",))


def test_a_scenario_gives_the_known_gap_of_nearest_neighbour(shared):
    report = evaluate_scenario(shared / "data/aslib/CPMP-2015", ("nearest",))
    gaps = {score.name: score.gap_closed.mean for score in report.scores}
    assert (report.folds, gaps["single-best"], gaps["oracle"]) == (10, 0, 1)
    assert gaps["nearest"] == pytest.approx(0.12, abs=0.03)
