import numpy as np
import pytest
from scipy.spatial.distance import cdist

from app.tuning.kinds import kinds


def kinds_of(*centres):
    points = np.array(centres, float)[:, None] + np.random.default_rng(0).normal(size=(len(centres), 3))
    return kinds(cdist(points, points)).tolist()


def test_groups_with_nothing_between_them_are_kinds():
    assert kinds_of(*[0, 20, 40] * 6) == [0, 1, 2] * 6


@pytest.mark.parametrize(
    "centres",
    [[0] * 30, list(range(30)), [0] * 29 + [100], [0, 0, 0, 50, 50, 50], [0]],
    ids=["one cloud", "a steady range", "an outlier", "too few of each", "one instance"],
)
def test_other_families_are_of_one_kind(centres):
    assert not any(kinds_of(*centres))


def test_identical_instances_are_of_one_kind():
    assert not kinds(np.zeros((20, 20))).any()
