"""Evidence made ready to learn from: bounded in size, in an order of its own, and comparable."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import erfcx

from app.selectors.evidence import Evidence
from app.selectors.learning.encoding import Encoding, ranked
from app.selectors.learning.scale import Scale
from app.stats.arrays import Bools, Floats, Ints
from app.stats.splits import instance_ranks

MOST_ROWS = 40_000
MOST_FEATURE_VALUES = 2_000_000
MOST_CELLS = 400_000
OTHER_CONTEXT = 0.25
"""The weight of a row that was not run in the base's most relevant context."""


@dataclass(frozen=True)
class Sample:
    """One cell for each row and configuration that was run, sorted by row, then configuration."""

    scale: Scale
    encoding: Encoding
    usable: Bools
    """For each configuration, whether it ever finished a run."""

    # One entry for each row.
    features: Floats
    points: Floats
    """The ranks of the encoded features."""
    instance: Ints
    context: Ints
    hardness: Floats
    """The level that the features lead one to expect."""

    # One entry for each cell.
    row: Ints
    configuration: Ints
    level: Floats
    weight: Floats

    @property
    def rows(self) -> int:
        return len(self.instance)

    @cached_property
    def row_weight(self) -> Floats:
        return np.bincount(self.row, self.weight) / np.bincount(self.row)

    @cached_property
    def counts(self) -> Ints:
        """For each configuration, the rows it was run on."""
        return np.bincount(self.configuration, minlength=len(self.usable))

    def with_cells(self, keep: Bools) -> "Sample":
        """Only these cells, and the rows that have one."""
        rows, row = np.unique(self.row[keep], return_inverse=True)
        by_row = ("features", "points", "instance", "context", "hardness")
        return replace(
            self,
            row=row,
            **{name: getattr(self, name)[rows] for name in by_row},
            **{name: getattr(self, name)[keep] for name in ("configuration", "level", "weight")},
        )

    def table(self, configurations: Ints) -> Floats:
        """The levels of these configurations by row, with NaN where there is no run."""
        column = np.full(len(self.usable), -1)
        column[configurations] = np.arange(len(configurations))
        table = np.full((self.rows, len(configurations) + 1), np.nan)
        table[self.row, column[self.configuration]] = self.level
        return table[:, :-1]


def sample_of(evidence: Evidence, random: np.random.Generator) -> Sample | None:
    """None if no run finished. The hardness is left flat."""
    evidence = evidence.with_runs(evidence.weight > 0)
    finished = evidence.configuration[~evidence.censored & ~evidence.penalised]
    if not len(finished):
        return None
    scale, cells = Scale.of(evidence), evidence.cells
    # Single precision forgets the order in which repeated runs were summed.
    level = _rounded(scale.level(cells.cost))
    runs = np.unique(evidence.row * evidence.configurations + evidence.configuration, return_counts=True)[1]
    weight = _rounded(cells.weight / runs)

    kept = np.flatnonzero(~_superseded(evidence))
    rows, instance = _drawn_rows(evidence, kept, level, weight, random)
    place = np.full(len(evidence.instance), -1)
    place[rows] = np.arange(len(rows))
    kept = kept[place[cells.row[kept]] >= 0]
    kept = kept[np.argsort(place[cells.row[kept]], kind="stable")]

    row, context = place[cells.row[kept]], np.unique(evidence.context[rows], return_inverse=True)[1]
    weight = weight[kept] * np.where(context[row] == 0, 1, OTHER_CONTEXT)
    features = evidence.features[rows]
    encoding = Encoding.of(features, evidence.categorical)
    sample = Sample(
        scale=scale,
        encoding=encoding,
        usable=np.bincount(finished, minlength=evidence.configurations) > 0,
        features=features,
        points=ranked(encoding.encode(features)),
        instance=instance,
        context=context,
        hardness=np.zeros(len(rows)),
        row=row,
        configuration=cells.configuration[kept],
        level=level[kept],
        weight=weight / weight.max(),
    )
    incumbent = (sample.configuration == evidence.default) | (sample.configuration == evidence.verified)
    return _uncensored(sample, cells.censored[kept], incumbent)


def _rounded(values: Floats) -> Floats:
    return values.astype(np.float32).astype(float)


def _superseded(evidence: Evidence) -> Bools:
    """Cells of rows that add nothing to what their instance has in a more relevant context."""
    cells = evidence.cells
    context = evidence.context[cells.row]
    if context.min() == context.max():
        return np.zeros(len(context), bool)
    pair = evidence.instance[cells.row] * evidence.configurations + cells.configuration
    pair = np.unique(pair, return_inverse=True)[1]
    alone = np.bincount(cells.row)[cells.row] == 1
    nearest = np.full(len(pair), context.max())
    np.minimum.at(nearest, pair[~alone], context[~alone])
    return np.bincount(cells.row, (context <= nearest[pair]) & ~cells.censored)[cells.row] == 0


def _drawn_rows(
    evidence: Evidence, kept: Ints, level: Floats, weight: Floats, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """The rows to learn from and their instances, both ordered by content.

    A large base is sampled, favouring recent rows and those that hold rarely run configurations.
    """
    row, configuration = evidence.cells.row[kept], evidence.cells.configuration[kept]
    rows, row, sizes = np.unique(row, return_inverse=True, return_counts=True)
    digest = np.bincount(row, level[kept] * np.sqrt(configuration + 2))
    for column in np.flatnonzero(~evidence.categorical):
        digest += np.arcsinh(np.nan_to_num(evidence.features[rows, column])) * np.log(column + 2)
    content = np.column_stack([np.bincount(row, weight[kept]), evidence.context[rows], digest]).astype(float)
    instance = instance_ranks(evidence.instance[rows], content)
    order = np.lexsort((evidence.context[rows], instance))
    most = min(MOST_ROWS, MOST_FEATURE_VALUES // max(evidence.features.shape[1], 1))
    if len(rows) > most or len(row) > MOST_CELLS:
        worth = np.bincount(row, weight[kept] / np.sqrt(np.bincount(configuration)[configuration]))
        drawn = np.argsort(random.exponential(size=len(rows)) / worth[order])[:most]
        fitting = np.searchsorted(np.cumsum(sizes[order[drawn]]), MOST_CELLS) + 1
        order = order[np.sort(drawn[:fitting])]
    return rows[order], instance[order]


def _uncensored(sample: Sample, censored: Bools, incumbent: Bools) -> Sample:
    """Puts a stopped run where runs like its row's others end, given that they last past its bound.

    One stopped far short of those says nothing and is dropped. The incumbent is never marked up, since
    that would credit its rivals with a gain that nobody saw.
    """
    if censored.all() or not censored.any():
        return sample
    exact, row, level = ~censored, sample.row, sample.level
    others = np.bincount(row, exact)[row]
    context = sample.context[row]
    usual = (np.bincount(context, exact * level) / np.maximum(np.bincount(context, exact), 1))[context]
    usual = np.where(np.bincount(context, exact)[context] > 0, usual, level)
    centre = np.where(others > 0, np.bincount(row, exact * level)[row] / np.maximum(others, 1), usual)
    between = max(float((level - usual)[exact].std()), 1e-6)
    several = exact & (others > 1)
    deviations = ((level - centre) ** 2 * others)[several] / (others[several] - 1)
    within = max(float(np.sqrt(2 * deviations.mean())), 1e-6) if several.any() else between
    spread = np.where(others > 0, within, between)
    z = (level - centre) / spread
    beyond = centre + spread * np.sqrt(2 / np.pi) / erfcx(z / np.sqrt(2))
    level = np.where(censored & ~incumbent, beyond, level)
    return replace(sample, level=level).with_cells(exact | (z > np.where(incumbent, 0, -1)))
