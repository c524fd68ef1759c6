"""Cross-validation: what would have been chosen for each row, had its instance not been in the base."""

from dataclasses import dataclass, replace

import numpy as np

from app.selectors.learning.comparison import LEAST_COMPARISONS, Comparison, compare
from app.selectors.learning.policy import learn_policy
from app.selectors.learning.smoothing import UNSMOOTHED, best_blend
from app.selectors.learning.standings import Standings
from app.stats.arrays import Floats, Ints
from app.stats.splits import instance_folds

FOLDS = 5
TREES = 30
LEAST_INSTANCES = 16
"""For per-instance choice."""


@dataclass(frozen=True)
class Trial:
    standings: Standings
    best: Ints
    per_instance: Ints
    blend: Floats

    def compare(self, chosen: Ints | int, baseline: Ints | int) -> Comparison:
        sample = self.standings.sample
        sides = (np.broadcast_to(side, sample.rows) for side in (chosen, baseline))
        return compare(sample, self.standings.effects, *sides)


def cross_validated(standings: Standings, random: np.random.Generator) -> Trial:
    """Everything is learned again in each fold, the shortlist too: the best of many runs is mostly luck."""
    sample = standings.sample
    best = np.full(sample.rows, standings.best)
    instances = len(np.unique(sample.instance))
    if instances < LEAST_COMPARISONS:
        return Trial(standings, best, best, UNSMOOTHED)
    folds = instance_folds(
        sample.instance, sample.instance[:, None].astype(float), FOLDS, int(random.integers(2**32))
    )
    predicted, scored = np.full((len(sample.row), len(UNSMOOTHED)), np.nan), []
    for fold in range(FOLDS):
        held = folds == fold
        rest = replace(standings, sample=sample.with_cells(~held[sample.row]))
        best[held] = rest.best
        policy = instances >= LEAST_INSTANCES and learn_policy(
            rest.sample, rest.effects, rest.best, TREES, random
        )
        if policy:
            scores = policy.scores(sample.points[held])
            scores -= scores.mean(axis=1, keepdims=True)
            scored.append((held, policy.configurations, scores))
            cells = held[sample.row] & np.isin(sample.configuration, policy.configurations)
            column = np.searchsorted(policy.configurations, sample.configuration[cells])
            predicted[cells] = scores[np.cumsum(held)[sample.row[cells]] - 1, column]
    blend, per_instance = best_blend(sample, standings.effects, predicted), best.copy()
    for held, configurations, scores in scored:
        per_instance[held] = configurations[(scores @ blend).argmin(axis=1)]
    return Trial(standings, best, per_instance, blend)
