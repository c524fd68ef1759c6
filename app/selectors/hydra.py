"""Hydra: a cost-sensitive random forest for each pair in the portfolio, and a vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from app.selectors.contract import Choice, Chooser, Constant, no_evidence
from app.selectors.distance import Index
from app.selectors.evidence import Evidence
from app.selectors.portfolio import portfolio
from app.stats.arrays import Bools, Floats, Ints

TREES = 99
# The size of a bootstrap sample, which bounds a forest's time and memory on a large base.
MOST_DRAWS = 2000
# Trees work in single precision.
LARGEST = 1e30


@dataclass(frozen=True)
class Pair:
    """Two members by their place in the portfolio, and which of them to expect to be cheaper."""

    first: int
    second: int
    trees: tuple[Any, ...] = ()
    share: float = 0.5
    """The support for `second` where there are no trees: 0 or 1 if one always won, a half if neither did."""

    def support(self, points: np.ndarray) -> Floats:
        """For each instance, the share of the forest that prefers `second`."""
        if not self.trees:
            return np.full(len(points), self.share)
        # The forest's own predict costs a hundred times more for one instance.
        return np.mean([tree.predict(points) for tree in self.trees], axis=0)[:, 0]


@dataclass(frozen=True)
class Hydra:
    index: Index
    members: tuple[int, ...]
    pairs: tuple[Pair, ...]

    def choose(self, features: Floats) -> list[Choice]:
        """The most votes win. A tie goes to the firmer support, and then to the earlier member."""
        points = _points(self.index, features)
        margins = np.zeros((len(points), len(self.members), len(self.members)), np.float32)
        for pair in self.pairs:
            margins[:, pair.second, pair.first] = margin = pair.support(points) - 0.5
            margins[:, pair.first, pair.second] = -margin
        winners = np.lexsort((-margins.sum(axis=2), -np.sign(margins).sum(axis=2)))[:, 0]
        votes = (margins[np.arange(len(points)), winners] > 0).sum(axis=1)
        reason = f"It won {{}} of its {len(self.members) - 1} pairwise votes in the portfolio."
        return [
            Choice(self.members[winner], "per-instance", reason.format(count))
            for winner, count in zip(winners.tolist(), votes.tolist(), strict=True)
        ]


def pairwise_forests(evidence: Evidence, members: Sequence[int], seed: int = 0) -> Chooser:
    """Hydra's vote over any configurations. Each pair learns from the rows on which both were run."""
    if not len(members):
        return Constant(no_evidence(evidence.default))
    if len(members) == 1:
        return Constant(Choice(int(members[0]), "family-best", "It is the portfolio's only configuration."))
    cells = evidence.cells
    index = Index(evidence.features, evidence.categorical, scaled=False)
    points = _points(index, evidence.features)
    own = [np.flatnonzero(cells.configuration == member) for member in members]
    pairs = []
    for first, second in combinations(range(len(members)), 2):
        rows, saving = _savings(evidence, own[first], own[second])
        pairs.append(_pair(first, second, points[rows], saving, seed))
    return Hydra(index, tuple(map(int, members)), tuple(pairs))


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    return pairwise_forests(evidence, portfolio(evidence), seed)


def _points(index: Index, features: Floats) -> np.ndarray:
    return np.ascontiguousarray(index.embed(features).clip(-LARGEST, LARGEST), np.float32)


def _savings(evidence: Evidence, first: Ints, second: Ints) -> tuple[Ints, Floats]:
    """The rows on which one of two configurations is known to be cheaper, and what the second saves there."""
    cells = evidence.cells
    rows, here, there = np.intersect1d(cells.row[first], cells.row[second], True, return_indices=True)
    first, second = first[here], second[there]
    trust = np.minimum(cells.weight[first], cells.weight[second]).clip(max=1)
    saving = (cells.cost[first] - cells.cost[second]) * trust
    # A lower bound can show that a configuration lost, never that it won.
    known = ((saving > 0) & ~cells.censored[second]) | ((saving < 0) & ~cells.censored[first])
    return rows[known], saving[known]


def _pair(first: int, second: int, points: np.ndarray, saving: Floats, seed: int) -> Pair:
    wins = saving > 0
    if wins.all() or not wins.any():
        return Pair(first, second, share=float(wins[0]) if len(wins) else 0.5)
    order = np.lexsort((saving, *points.T))
    return Pair(first, second, _forest(points[order], wins[order], np.abs(saving[order]), seed))


def _forest(points: np.ndarray, wins: Bools, stakes: Floats, seed: int) -> tuple[Any, ...]:
    """A random forest in which the stakes are the odds of each bootstrap draw, and the splits count the draws.

    On 0 and 1, squared error is the Gini impurity. RandomForestClassifier grows such trees too, but its
    set-up for each takes several times longer than growing it, and a portfolio needs thousands.
    """
    random, odds, target = np.random.RandomState(seed), stakes / stakes.sum(), wins.astype(float)
    model, trees = DecisionTreeRegressor(max_features="sqrt", random_state=random), []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for own_seed in random.randint(np.iinfo(np.int32).max, size=TREES):
            random.seed(own_seed)
            draws = random.choice(len(wins), min(len(wins), MOST_DRAWS), p=odds)
            random.seed(own_seed)
            counts = np.bincount(draws, minlength=len(wins)).astype(float)
            trees.append(model.fit(points, target, counts, check_input=False).tree_)
    return tuple(trees)
