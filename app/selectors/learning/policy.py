"""Per-instance choice: a forest learns which instances are alike, and the neighbours' runs decide."""

from dataclasses import dataclass

import numpy as np

from app.selectors.learning.effects import Effects, contenders
from app.selectors.learning.filling import Filler
from app.selectors.learning.forest import Forest
from app.selectors.learning.sample import Sample
from app.selectors.learning.smoothing import versions
from app.selectors.learning.trees import Neighbours, Tree, extra_trees, leaves, random_forest
from app.stats.arrays import Floats, Ints

LEAST_ROWS = 5
"""A configuration needs runs on this many rows to be chosen by instance."""
LEVEL_SHARE = 0.15
NEAR = 0.35
"""Levels this close count as partly tied."""
MOST_ROWS = 8000
MOST_TARGETS = 10
MOST_LEAVES = 400
ROUNDS = (0.2, 0.3, 0.5)
"""Where runs are missing, the trees are grown in these shares, each on a better fill."""
REFILLS = 3


@dataclass(frozen=True)
class Policy:
    configurations: Ints
    trees: list[Tree]
    neighbours: Neighbours
    tables: Floats
    """Scores by row, configuration and degree of smoothing. Lower is better."""

    def scores(self, points: Floats) -> Floats:
        """As `tables`, for new rows."""
        means = self.neighbours.leaf_means(self.tables.reshape(len(self.tables), -1))
        return (leaves(self.trees, points) @ means).reshape(-1, *self.tables.shape[1:]) / len(self.trees)

    def forest(self, sample: Sample, blend: Floats) -> Forest:
        scores = self.neighbours.leaf_means(self.tables @ blend)
        return Forest.of(self.trees, scores, sample.points, sample.encoding.encode(sample.features))


def learn_policy(
    sample: Sample, effects: Effects, best: int, count: int, random: np.random.Generator
) -> Policy | None:
    """With `count` trees; None if there is nothing to choose between or to choose by."""
    configurations = np.union1d(contenders(sample, effects, LEAST_ROWS), [best])
    if len(configurations) < 2 or not sample.points.size:
        return None
    sample = sample.with_cells(np.isin(sample.configuration, configurations))
    if sample.rows > MOST_ROWS:
        sample = _thinned(sample, random)
        configurations = np.unique(sample.configuration)
    level = sample.table(configurations)
    cost = sample.scale.steady(sample.scale.cost(level))
    seen, level_unit, cost_unit = ~np.isnan(level), np.nanstd(level) or 1.0, np.nanstd(cost) or 1.0
    if seen.all():
        trees = _grown(sample, level, cost, count, random)
        neighbours = Neighbours(trees, sample.points, sample.row_weight)
    else:
        guess = sample.hardness[:, None] + effects.mean[configurations]
        trees, neighbours, level, cost = _grown_and_filled(sample, level, cost, guess, count, random)
        level += ~seen * effects.doubt[configurations]
    # Cost is what counts, but over a few neighbours it is mostly luck. Levels and places steady it.
    scores = cost / cost_unit + LEVEL_SHARE * level / level_unit + _places(level)
    tables = versions(scores, neighbours, sample, random)
    # Where a configuration was hardly tried, nothing says that it beats the family's best.
    untried = ~seen & (neighbours.around(seen.astype(float)) < 0.25 * seen.mean(axis=0))
    floor = tables[:, [np.argmax(configurations == best)]] + 1e-3 * (configurations != best)[:, None]
    return Policy(
        configurations, trees, neighbours, np.where(untried[..., None], np.maximum(tables, floor), tables)
    )


def _thinned(sample: Sample, random: np.random.Generator) -> Sample:
    """Every configuration keeps some of its rows, and a rarely run one keeps most."""
    worth = np.bincount(sample.row, 1 / sample.counts[sample.configuration])
    drawn = np.argsort(random.exponential(size=sample.rows) / worth)[:MOST_ROWS]
    return sample.with_cells(np.isin(sample.row, drawn))


def _places(level: Floats) -> Floats:
    """The share of its row's configurations that beat each one."""
    return sum(0.5 + 0.5 * np.tanh((level - rival[:, None]) / NEAR) for rival in level.T) / level.shape[1]


def _grown_and_filled(
    sample: Sample, level: Floats, cost: Floats, guess: Floats, count: int, random: np.random.Generator
) -> tuple[list[Tree], Neighbours, Floats, Floats]:
    """Trees need a full table, and the best fill comes from the trees' neighbours, so the two take turns."""
    filler, guessed_cost = Filler(~np.isnan(level)), sample.scale.steady(sample.scale.plausible_cost(guess))
    level = filler.filled(level, guess)
    cost = filler.filled(cost, guessed_cost + np.nanmean(cost - guessed_cost))
    trees: list[Tree] = []
    for share in ROUNDS:
        trees += _grown(sample, level, cost, round(share * count), random)
        neighbours = Neighbours(trees, sample.points, sample.row_weight)
        for _ in range(REFILLS):
            level, cost = (filler.filled(table, neighbours.around(table)) for table in (level, cost))
    return trees, neighbours, level, cost


def _grown(
    sample: Sample, level: Floats, cost: Floats, count: int, random: np.random.Generator
) -> list[Tree]:
    """Three kinds of tree, each with its own idea of what makes instances alike, so that errors differ."""
    points, weight = sample.points, sample.row_weight
    leaf = min(max(2, round(0.4 * level.size / len(sample.row)), sample.rows // MOST_LEAVES), 20)
    profile = _targets(level, *(table - table.mean(axis=1, keepdims=True) for table in (level, cost)))
    behind, regret = (table - table.min(axis=1, keepdims=True) for table in (level, cost))
    regrets = _targets(level - sample.hardness[:, None], np.sqrt(regret), np.tanh(behind))
    stake = 0.3 + regret.mean(axis=1) / (regret.mean() or 1)
    return [
        *random_forest(points, profile, weight, count // 3, leaf, random),
        *extra_trees(points, profile, weight * stake, count // 3, leaf, random),
        *extra_trees(points, regrets, weight, count // 3, leaf, random),
    ]


def _targets(*tables: Floats) -> Floats:
    """The tables with equal say, as their leading principal components, on which trees grow much faster."""
    centred = [table - table.mean(axis=0) for table in tables]
    targets = np.hstack([table / (np.linalg.norm(table) / len(table) ** 0.5 + 1e-9) for table in centred])
    return targets @ np.linalg.eigh(targets.T @ targets)[1][:, -MOST_TARGETS:]
