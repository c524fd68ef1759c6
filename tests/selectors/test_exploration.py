from collections import Counter

import numpy as np
import pytest

from app.selectors import exploration
from app.selectors.evidence import Evidence
from benchmarks.selection.exploration import change_in_time
from benchmarks.selection.worlds import KPI, uniform


def drawn(evidence, candidates, served, share=0.2):
    explorer, random = exploration.fit(evidence, candidates), np.random.default_rng(0)
    return Counter(explorer.draw(served, share, random) for _ in range(2000))


@pytest.fixture
def empty():
    return Evidence.from_table(np.empty((0, 1)), np.empty((0, 5)), KPI, default=0)


def test_only_candidates_are_tried_and_within_the_share(empty):
    draws = drawn(empty, [0, 1, 3], served=0)
    assert set(draws) == {None, (1, "candidate"), (3, "candidate")}
    assert 1600 < draws[None] < 1850
    assert set(drawn(empty, [1, 3], served=0, share=0)) == {None}


def test_a_control_stays_on_the_default(empty):
    draws = drawn(empty, [], served=2)
    assert set(draws) == {None, (0, "control")}
    assert 70 < draws[0, "control"] < 130


def test_the_promising_are_tried_and_the_hopeless_are_not():
    evidence = uniform([1, 0.7, 2]).evidence(60, np.random.default_rng(0), runs=1)
    assert set(drawn(evidence, [1, 2], served=0)) == {None, (1, "candidate")}


def test_a_well_measured_configuration_is_not_a_trial():
    assert set(drawn(uniform([1, 0.7]).evidence(150, np.random.default_rng(0)), [1], served=0)) == {None}


def test_a_configuration_that_never_finishes_is_dropped():
    values = np.array([[np.nan, KPI.cutoff]] * 3)
    evidence = Evidence.from_table(np.ones((3, 1)), values, KPI, default=0, capped=values > 0)
    assert set(drawn(evidence, [1], served=0)) == {None}


def test_production_alone_finds_a_faster_configuration():
    assert change_in_time(winner=True, seed=0, solves=600, refit_every=60) < -0.1
