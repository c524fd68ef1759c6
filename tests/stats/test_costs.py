import numpy as np

from app.domain.family import Kpi
from app.stats.costs import penalised
from app.stats.intervals import paired_gain
from app.stats.optima import disagreeing

FINISHED, CAPPED = np.array([1, 1, 0, 0, 0], bool), np.array([0, 0, 1, 1, 0], bool)
VALUES = np.array([2, 15, 10, 3, 0.1])


def test_only_a_run_that_reached_the_cutoff_or_failed_takes_the_penalty():
    cost, censored, _ = penalised(Kpi(cutoff=10), VALUES, FINISHED, CAPPED)
    assert (cost.tolist(), censored.tolist()) == ([2, 100, 100, 3, 100], [False, False, False, True, False])


def test_with_no_cutoff_a_failure_is_still_the_worst():
    for kpi in (Kpi(), Kpi(direction="max")):
        cost, _, _ = penalised(kpi, VALUES, FINISHED, CAPPED)
        assert cost[4] > cost[:2].max()


def test_the_interval_covers_the_true_gain_and_one_timeout_proves_nothing():
    rng = np.random.default_rng(0)
    hardness = rng.lognormal(0, 0.5, (400, 40))
    gains = [
        paired_gain(row * rng.lognormal(0, 0.3, 40), 0.6 * row * rng.lognormal(0, 0.3, 40))
        for row in hardness
    ]
    assert np.mean([gain.low < 0.4 < gain.high for gain in gains]) > 0.9
    assert paired_gain(np.array([1000.0, *[1] * 30]), np.ones(31)).low < 0


def test_the_majority_then_the_default_decides_the_optimum():
    model = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3])
    configuration = np.array([1, 2, 3, 0, 1, 1, 2, 1, 2])
    objective = np.array([100, 100.005, 101, 50, 51, 7, 8, -1000, -1000.05])
    assert np.flatnonzero(disagreeing(model, configuration, objective, 1e-4, trusted=0)).tolist() == [
        2,
        4,
        5,
        6,
    ]
