"""Per-instance choice: a forest learns which instances are alike, and the neighbours' runs decide."""

from dataclasses import dataclass

import numpy as np

from app.selectors.learning.effects import Effects, contenders
from app.selectors.learning.filling import Filler
from app.selectors.learning.forest import Forest
from app.selectors.learning.sample import Sample
from app.selectors.learning.trees import Neighbours, Tree, grow, leaves
from app.stats.arrays import Floats, Ints

LEAST_ROWS = 5
"""A configuration needs runs on this many rows to be chosen by instance."""
LEVEL_SHARE = 0.4
"""The weight of levels beside costs in a choice. Costs are what counts, but levels are less noisy."""
MOST_TARGETS = 10
MOST_LEAVES = 400
REFILLS = 3


@dataclass(frozen=True)
class Policy:
    configurations: Ints
    trees: list[Tree]
    scores: Floats
    """For each node and configuration. Lower is better."""

    def choose(self, points: Floats) -> Ints:
        return self.configurations[(leaves(self.trees, points) @ self.scores).argmin(axis=1)]

    def forest(self, sample: Sample) -> Forest:
        return Forest.of(self.trees, self.scores, sample.points, sample.encoding.encode(sample.features))


def learn_policy(
    sample: Sample, effects: Effects, best: int, count: int, random: np.random.Generator
) -> Policy | None:
    """With `count` trees; None if there is nothing to choose between or to choose by."""
    configurations = np.union1d(contenders(sample, effects, LEAST_ROWS), [best])
    if len(configurations) < 2 or not sample.points.size:
        return None
    sample = sample.with_cells(np.isin(sample.configuration, configurations))
    level, weight = sample.table(configurations), sample.row_weight
    seen = ~np.isnan(level)
    cost = sample.scale.steady(sample.scale.cost(level))
    units = LEVEL_SHARE / (np.nanstd(level) or 1), 1 / (np.nanstd(cost) or 1)
    score = units[0] * level + units[1] * cost
    leaf = max(2, round(0.4 / seen.mean()), sample.rows // MOST_LEAVES)

    def grown(count: int) -> list[Tree]:
        return grow(sample.points, _targets(level, score), weight, count, min(leaf, 20), random)

    if seen.all():
        trees = grown(count)
        return Policy(configurations, trees, Neighbours(trees, sample.points, weight).leaf_means(score))

    filler = Filler(seen)
    guess = sample.hardness[:, None] + effects.mean[configurations]
    level = filler.filled(level, guess)
    guess = units[0] * guess + units[1] * sample.scale.steady(sample.scale.plausible_cost(guess))
    score = filler.filled(score, guess + np.where(seen, score - guess, 0).sum() / seen.sum())
    trees = []
    for share in (count // 3, count - count // 3):
        trees += grown(share)
        neighbours = Neighbours(trees, sample.points, weight)
        for _ in range(REFILLS):
            level, score = (filler.filled(table, neighbours.around(table)) for table in (level, score))
    score += ~seen * units[0] * effects.doubt[configurations] * DOUBT
    # Where a configuration was hardly tried, nothing says that it beats the family's best.
    untried = ~seen & (neighbours.around(seen.astype(float)) < 0.25 * seen.mean(axis=0))
    floor = score[:, configurations == best] + 1e-3 * (configurations != best)
    return Policy(
        configurations, trees, neighbours.leaf_means(np.where(untried, np.maximum(score, floor), score))
    )


DOUBT = 1.0


def _targets(level: Floats, score: Floats) -> Floats:
    """What makes instances alike: their levels, and how configurations differ on them."""
    blocks = [level, *(table - table.mean(axis=1, keepdims=True) for table in (level, score))]
    targets = np.hstack(
        [(block - block.mean(axis=0)) / (np.sqrt(block.var(axis=0).sum()) + 1e-9) for block in blocks]
    )
    # Trees grow much faster on the leading principal components.
    return targets @ np.linalg.eigh(targets.T @ targets)[1][:, -MOST_TARGETS:]
