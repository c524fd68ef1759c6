import numpy as np
import pytest
from scipy import stats

from app.stats.normality import interval

QUANTILES = stats.norm.ppf(np.linspace(0.05, 0.95, 10))


def test_a_normal_sample_gets_students_interval():
    found = interval(5 + QUANTILES)
    assert found.method == "t"
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(5 + QUANTILES, 0).confidence_interval())


def test_a_log_normal_sample_gets_students_interval_of_its_logarithms():
    found = interval(np.exp(2 * QUANTILES))
    assert found.method == "box-cox"
    expected = np.exp(stats.ttest_1samp(2 * QUANTILES, 0).confidence_interval())
    assert (found.low, found.high) == pytest.approx(expected, rel=1e-3)


def test_box_cox_takes_negative_reductions():
    found = interval(np.exp(1.3 * QUANTILES) - 20)
    assert found.method == "box-cox"
    assert found.low < -19 < found.high < 0
    assert found.significant


def test_two_clusters_get_the_bootstrap():
    found = interval(np.repeat([-1.0, 1.0], 5) + QUANTILES / 100)
    assert found.method == "bootstrap"
    assert (found.low, found.high) == pytest.approx((-0.6, 0.6), abs=0.03)
    assert not found.significant


def test_equal_values_give_a_point():
    found = interval(np.zeros(10))
    assert (found.low, found.high, found.significant) == (0, 0, False)
