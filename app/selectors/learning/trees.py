"""Growing trees. They only say which rows are alike; the rows' runs decide."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from app.stats.arrays import Floats, Ints

Tree = Any
"""scikit-learn's fitted tree structure."""

DEEPEST = 18
MOST_TRIED = 40
"""Features tried at a split."""
MOST_IN_BAG = 4000


def random_forest(
    points: Floats, targets: Floats, weight: Floats, count: int, leaf: int, random: np.random.Generator
) -> list[Tree]:
    bags = [_bag(len(points), random) * weight for _ in range(count)]
    return _grown(points, targets, bags, "best", round(points.shape[1] ** 0.5), leaf, random)


def extra_trees(
    points: Floats, targets: Floats, weight: Floats, count: int, leaf: int, random: np.random.Generator
) -> list[Tree]:
    whole = len(points) <= MOST_IN_BAG
    bags = [weight if whole else _bag(len(points), random) * weight for _ in range(count)]
    return _grown(points, targets, bags, "random", max(round(0.4 * points.shape[1]), 3), leaf, random)


def out_of_bag(points: Floats, target: Floats, random: np.random.Generator) -> Floats:
    """Each row's target, as predicted by trees that did not see the row."""
    bags = [_bag(len(points), random) for _ in range(30)]
    trees = _grown(points, target[:, None], bags, "random", max(points.shape[1] // 2, 5), 3, random)
    unseen = np.array(bags) == 0
    guesses = np.array([tree.predict(_single(points))[:, 0] for tree in trees])
    return (guesses * unseen).sum(axis=0) / np.maximum(unseen.sum(axis=0), 1)


def leaves(trees: list[Tree], points: Floats) -> csr_array:
    """Rows by the nodes of all trees in turn: 1 where a row ends."""
    single = _single(points)
    starts = np.cumsum([0] + [tree.node_count for tree in trees])
    nodes: Ints = np.column_stack([tree.apply(single) for tree in trees]) + starts[:-1]
    ends = np.arange(len(points) + 1) * len(trees)
    return csr_array((np.ones(nodes.size), nodes.ravel(), ends), shape=(len(points), starts[-1]))


class Neighbours:
    """The rows that share leaves, each counting by its weight."""

    def __init__(self, trees: list[Tree], points: Floats, weight: Floats) -> None:
        self._leaves, self._weight = leaves(trees, points), weight[:, None]
        self._mass = np.maximum(self._leaves.T @ self._weight, 1e-300)
        self._own = self._leaves @ (1 / self._mass) * self._weight
        self._others = np.maximum(len(trees) - self._own, 1e-9)

    def leaf_means(self, values: Floats) -> Floats:
        return self._leaves.T @ (values * self._weight) / self._mass

    def around(self, values: Floats) -> Floats:
        """For each row, the mean over its neighbours, without the row itself."""
        return (self._leaves @ self.leaf_means(values) - self._own * values) / self._others


def _single(points: Floats) -> Any:
    return np.ascontiguousarray(points, np.float32)


def _bag(rows: int, random: np.random.Generator) -> Floats:
    return np.bincount(random.integers(rows, size=min(rows, MOST_IN_BAG)), minlength=rows).astype(float)


def _grown(
    points: Floats,
    targets: Floats,
    bags: list[Floats],
    splitter: str,
    tried: int,
    leaf: int,
    random: np.random.Generator,
) -> list[Tree]:
    # Imported here because a process that only serves choices has no use for it.
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    model = DecisionTreeRegressor(
        splitter=splitter,
        max_depth=DEEPEST,
        max_features=min(tried, points.shape[1], MOST_TRIED),
        min_samples_leaf=leaf,
        random_state=np.random.RandomState(random.integers(2**32)),
    )
    single, targets = _single(points), np.ascontiguousarray(targets)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return [model.fit(single, targets, sample_weight=bag, check_input=False).tree_ for bag in bags]
