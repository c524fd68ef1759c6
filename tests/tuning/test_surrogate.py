import numpy as np
import pytest

from app.tuning.grid import Grid
from app.tuning.observations import Observations
from app.tuning.surrogate import Surrogate
from benchmarks.tuning.simulation import FAMILY

GRID = Grid(FAMILY, [{}], [])
POINTS = np.array([GRID.default, GRID.point({"Cuts": 0})])


def test_capped_runs_are_lower_bounds_and_hardness_is_no_effect():
    """The slower configuration is mostly capped, and mostly runs on the easier instance."""
    rng = np.random.default_rng(0)
    slower = rng.random(300) < 0.5
    hard = rng.random(300) < np.where(slower, 0.2, 0.8)
    cost, cap = 0.5 * slower + 2.0 * hard + rng.normal(0, 0.4, 300), 2.0 * hard + 0.2
    seen = Observations(
        POINTS[slower.astype(int)],
        hard.astype(int),
        np.minimum(cost, cap),
        cost > cap,
        np.eye(2),
        np.zeros(2, int),
    )
    mean = Surrogate(GRID, seen, {}).mean(POINTS)
    assert mean == pytest.approx(np.array([[0, 2], [0.5, 2.5]]), abs=0.17)


def test_it_learns_which_parameter_matters():
    rng = np.random.default_rng(0)
    points = np.array([[rng.integers(len(one.values)) for one in GRID.dimensions] for _ in range(150)])
    names = [dimension.name for dimension in GRID.dimensions]
    cost = 1.0 * (points[:, names.index("RINS")] == 1) + rng.normal(0, 0.2, 150)
    seen = Observations(points, np.zeros(150, int), cost, np.zeros(150, bool), np.eye(1), np.zeros(1, int))
    learnt = {}
    for _ in range(4):
        learnt = Surrogate(GRID, seen, learnt).hyperparameters
    assert max(names, key=learnt.get) == "RINS"
