"""Whether one way of choosing beats another, judged only by runs that were made."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr

from app.domain.gain import Gain
from app.selectors.learning.effects import Effects
from app.selectors.learning.sample import Sample
from app.stats.arrays import Bools, Floats, Ints
from app.stats.intervals import paired_gain

MATCHED = 6
"""Rows that hold only one of the two choices are compared in groups of this many, of like hardness."""
LEAST_COMPARISONS = 5
LUCK = 2.9
"""In standard errors. Above the usual 2, because several tests are made and folds share their training."""
WIDENED = 0.98
"""The nominal level at which a cross-validated interval is taken, since folds are not independent."""


@dataclass(frozen=True)
class Comparison:
    gain: Gain | None
    cost_z: float = 0.0
    """The saving in cost, in standard errors."""
    level_z: float = 0.0
    """The same for levels, in which a few hard instances do not drown the rest."""

    @property
    def proven(self) -> bool:
        return self.cost_z > 0 and max(self.cost_z, self.level_z) > LUCK

    @property
    def promising(self) -> bool:
        """More likely better than not. Levels can make up for a loss in cost only within its noise."""
        return self.cost_z + min(self.level_z, 1.5) > 0.5


def compare(sample: Sample, effects: Effects, chosen: Ints, baseline: Ints) -> Comparison:
    """`chosen` and `baseline` give a configuration for each row, picked without the row's help."""
    differ = chosen != baseline
    is_chosen, is_baseline = (sample.configuration == side[sample.row] for side in (chosen, baseline))
    cells = np.flatnonzero(is_chosen != is_baseline)
    group, level, paired = _grouped(sample, effects, cells)
    arms = [sample.weight[cells] * side[cells] for side in (is_baseline, is_chosen)]
    masses = [np.bincount(group, arm) for arm in arms]
    both = masses[0] * masses[1] > 0
    if both.sum() < LEAST_COMPARISONS:
        return Comparison(None)

    def means(values: Floats) -> Floats:
        return np.array(
            [np.bincount(group, arm * values)[both] / np.bincount(group, arm)[both] for arm in arms]
        )

    levels, costs = means(level), means(sample.scale.cost(level))
    saved = levels[0] - levels[1]
    weight = 2 / (1 / masses[0][both] + 1 / masses[1][both])
    weight *= _precision(saved, weight, np.bincount(group, paired)[both] > 0)

    # Rows on which the two agree save nothing, and count by their share of all rows.
    same = is_chosen & is_baseline
    agreed = np.bincount(
        sample.instance[sample.row[same]], (sample.weight * sample.scale.cost(sample.level))[same]
    )
    agreed = agreed[agreed != 0] * sample.row_weight[~differ].sum() / (sample.weight[same].sum() or 1)
    totals = costs * weight * sample.row_weight[differ].sum() / weight.sum()
    gain = paired_gain(np.append(totals[0], agreed), np.append(totals[1], agreed), WIDENED)
    return Comparison(gain, _z(costs[0] - costs[1], weight), _z(saved, weight))


def _grouped(sample: Sample, effects: Effects, cells: Ints) -> tuple[Ints, Floats, Floats]:
    """For each cell: its group, its level at the group's hardness, and whether its row has both choices."""
    row = sample.row[cells]
    paired = np.bincount(row)[row] == 2
    expected, context = np.where(paired, 0, effects.expected[cells]), sample.context[row]
    lone = np.flatnonzero(~paired)
    lone = lone[np.lexsort((expected[lone], context[lone]))]
    place = np.arange(len(lone)) - np.searchsorted(context[lone], context[lone])
    group = sample.instance[row]
    group[lone] = -np.cumsum(place % MATCHED == 0)
    group = np.unique(group, return_inverse=True)[1]
    typical = (np.bincount(group, expected) / np.bincount(group))[group]
    return group, sample.level[cells] - expected + typical, paired.astype(float)


def _precision(saved: Floats, weight: Floats, paired: Bools) -> Floats:
    """Matched groups count for less than pairs, by as much as they are noisier."""
    if min(paired.sum(), (~paired).sum()) < LEAST_COMPARISONS:
        return np.ones(len(saved))
    noise = [
        np.mean(weight[kind] * (saved[kind] - saved[kind].mean()) ** 2) + 1e-12 for kind in (paired, ~paired)
    ]
    return np.where(paired, 1, np.clip(noise[0] / noise[1], 0.1, 1))


def _z(saved: Floats, weight: Floats) -> float:
    """Student's t for a weighted mean, as the normal deviate that is as unlikely."""
    share = weight / weight.sum()
    mean, freedom = float(share @ saved), max(1 / float(share @ share) - 1, 1e-3)
    error = float(np.linalg.norm(share * (saved - mean))) * (1 + 1 / freedom) ** 0.5
    if not error:
        return 10.0 * float(np.sign(mean))
    return float(np.sign(mean) * min(-ndtri(stdtr(freedom, -abs(mean) / error)), 10))
