"""How much each configuration adds to a level, comparing like with like."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from app.selectors.learning.sample import Sample
from app.stats.arrays import Floats, Ints

PRIOR_RUNS = 1.0
"""Every configuration starts as if it had made this many average runs."""
PRIOR_TAIL_RUNS = 10
MOST_COMPARED = 40


@dataclass(frozen=True)
class Effects:
    # One entry for each configuration.
    mean: Floats
    error: Floats

    expected: Floats
    """For each cell, the level of an average configuration on its row, as judged without the cell."""

    @property
    def doubt(self) -> Floats:
        """How much the luckiest of this many configurations would gain from luck alone."""
        return self.error * np.sqrt(2 * np.log(len(self.error)))


def effects_of(sample: Sample) -> Effects:
    """Least squares. A run is compared with the others of its row. Runs that are alone in their rows are
    compared with each other, within a context and after allowing for the hardness that features explain.
    """
    row, configuration = sample.row, sample.configuration
    sizes = np.bincount(row)[row]
    alone = sizes == 1
    group = np.unique(np.where(alone, -1 - sample.context[row], row), return_inverse=True)[1]
    excess = sample.level - sample.hardness[row]
    mean, information, squares = _solved(sample, group, excess, sample.weight)
    variance = _variance(squares, sample.weight, group, information)
    if min(alone.sum(), (~alone).sum()) > 10 and squares[alone].any():
        # A run that is alone also carries the hardness that features do not explain.
        precision = np.clip(2 * squares[~alone].mean() / squares[alone].mean(), 0.01, 1)
        weight = sample.weight * np.where(alone, precision, 1)
        mean, information, squares = _solved(sample, group, excess, weight)
        variance = _variance(squares, weight, group, information)
    excess -= mean[configuration]
    total, size = np.bincount(group, excess)[group], np.bincount(group)[group]
    expected = sample.hardness[row] + (total - ~alone * excess) / (size - ~alone)
    return Effects(mean, np.sqrt(variance / (information + PRIOR_RUNS)), expected)


def _solved(sample: Sample, group: Ints, excess: Floats, weight: Floats) -> tuple[Floats, Floats, Floats]:
    """Each configuration's effect and how many runs' worth of information it has; each squared residual."""
    configuration, count = sample.configuration, len(sample.usable)
    share = weight / np.bincount(group, weight)[group]

    def centred(values: Floats) -> Floats:
        return values - np.bincount(group, share * values)[group]

    def summed(values: Floats) -> Floats:
        return np.bincount(configuration, weight * values, count).astype(float)

    def normal(effect: Floats) -> Floats:
        return summed(centred(effect[configuration])) + PRIOR_RUNS * effect

    system = LinearOperator((count, count), normal, dtype=float)
    information = summed(1 - share)
    scaling = LinearOperator((count, count), lambda effect: effect / (information + PRIOR_RUNS), dtype=float)
    mean = cg(system, summed(centred(excess)), M=scaling, rtol=1e-4, maxiter=30)[0]
    return mean, information, centred(excess - mean[configuration]) ** 2


def _variance(squares: Floats, weight: Floats, group: Ints, information: Floats) -> float:
    fitted = group.max() + 1 + (information / (information + PRIOR_RUNS)).sum()
    return float(np.average(squares, weights=weight) * len(group) / max(len(group) - fitted, 1))


def contenders(sample: Sample, effects: Effects, least_rows: float = 1) -> Ints:
    """The best few of the configurations that have finished a run, after allowing for luck."""
    able = np.flatnonzero(sample.usable & (sample.counts >= least_rows))
    return np.sort(able[np.argsort((effects.mean + effects.doubt)[able], kind="stable")[:MOST_COMPARED]])


def cost_table(sample: Sample, effects: Effects, configurations: Ints) -> Floats:
    """Costs by row. A run that was not made is predicted from the row's others, on the cautious side."""
    effect = effects.mean + _tails(sample, effects)
    row_level = np.bincount(sample.row, sample.level - effect[sample.configuration]) / np.bincount(sample.row)
    predicted = row_level[:, None] + (effect + effects.doubt)[configurations]
    table = sample.table(configurations)
    return np.where(np.isnan(table), sample.scale.plausible_cost(predicted), sample.scale.cost(table))


def _tails(sample: Sample, effects: Effects) -> Floats:
    """Mean levels understate rare disasters. This is what each configuration's own record of them adds."""
    scale, count = sample.scale, len(sample.usable)

    def understated(group: Ints, predicted: Floats) -> tuple[Floats, Floats]:
        weight = np.maximum(np.bincount(group, sample.weight, count), 1e-12)
        seen, foreseen = (
            scale.level(np.bincount(group, sample.weight * cost, count) / weight)
            for cost in (scale.cost(sample.level), scale.plausible_cost(predicted))
        )
        return seen - foreseen, weight

    # Runs that are alone in their rows are harder to predict, whichever configuration made them.
    alone = (np.bincount(sample.row)[sample.row] == 1).astype(np.intp)
    predicted = effects.expected + effects.mean[sample.configuration]
    tail, weight = understated(sample.configuration, predicted + understated(alone, predicted)[0][alone])
    return tail * weight / (weight + PRIOR_TAIL_RUNS)
