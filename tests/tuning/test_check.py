"""How the last check counts runs that did not finish."""

import pytest

from app.domain.case import Status
from app.domain.run import Outcome, Trial
from app.tuning.check import compare
from app.tuning.history import History
from app.tuning.search import Brief
from benchmarks.tuning.simulation import FAMILY

TUNED = {"Cuts": 0}
CUTOFF = FAMILY.kpi.cutoff


def solved(work):
    return Outcome(Status.SOLVED, {"work": work}, work)


def stopped(work):
    return Outcome(Status.TIMEOUT, {"work": work}, work)


def comparison(pairs):
    trials = [
        Trial(str(row), configuration, row, CUTOFF, 100, "check", outcome=outcome)
        for row, pair in enumerate(pairs)
        for configuration, outcome in zip(({}, TUNED), pair, strict=True)
    ]
    return compare(History(Brief(FAMILY, {}, 10_000), trials), [TUNED], "kpi")[0]


HALVED = [(solved(10 + row), solved(5 + row / 2)) for row in range(15)]


def test_the_gain_is_the_share_of_the_total_saved():
    assert comparison(HALVED).gain.mean == pytest.approx(0.5) and comparison(HALVED).verified


def test_three_pairs_prove_nothing():
    assert not comparison(HALVED[:3]).verified


def test_the_penalty_does_not_inflate_the_gain():
    assert comparison([*HALVED, (stopped(CUTOFF), solved(CUTOFF / 2))]).gain.mean == pytest.approx(0.5)


def test_a_timeout_that_outweighs_the_saving_fails_the_check():
    result = comparison([*HALVED, (solved(20), stopped(CUTOFF))])
    assert result.gain.low > 0 and not result.verified


def test_a_run_cut_short_never_counts_as_a_win():
    default, tuned = comparison([(solved(10), stopped(1))]).costs[0]
    assert tuned >= default


def test_one_crash_fails_the_check():
    assert not comparison([*HALVED, (solved(1), Outcome(Status.FAILED))]).verified
