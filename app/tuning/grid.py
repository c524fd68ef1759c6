"""Configurations as points: one level for each parameter, with level 0 its default."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from app.domain.family import Family
from app.domain.values import Configuration, Features
from app.solvers.parameters import parameters
from app.stats.arrays import Floats, Ints
from app.tuning.space import Dimension, dimensions

# The correlation between neighbouring values of an ordered parameter.
ALIKE = 0.45


class Grid:
    def __init__(
        self, family: Family, instances: Collection[Features], given: Iterable[Configuration]
    ) -> None:
        """The solver's space, widened to hold the given configurations."""
        assert family.solver
        space = {dimension.name: dimension for dimension in dimensions(family, instances)}
        for name, value in (setting for configuration in given for setting in configuration.items()):
            known = space.get(name) or Dimension(name, (parameters(family.solver).value({}, name),), 2)
            if value not in known.values:
                space[name] = replace(known, values=(*known.values, value))
        self.dimensions = [space[name] for name in sorted(space)]
        self._levels = {
            (dimension.name, value): (position, level)
            for position, dimension in enumerate(self.dimensions)
            for level, value in enumerate(dimension.values)
        }
        # A column is one level of one parameter.
        self.parameter, self.level = np.array(list(self._levels.values()), np.intp).reshape(-1, 2).T
        self.first = np.flatnonzero(self.level == 0)
        self.alike: Floats = block_diag(*map(_alike, self.dimensions))
        self.default: Ints = np.zeros(len(self.dimensions), np.intp)

    def holds(self, configuration: Configuration) -> bool:
        return all(setting in self._levels for setting in configuration.items())

    def point(self, configuration: Configuration) -> Ints:
        point = self.default.copy()
        for setting in configuration.items():
            position, level = self._levels[setting]
            point[position] = level
        return point

    def configuration(self, point: Ints) -> Configuration:
        levels = zip(self.dimensions, point.tolist(), strict=True)
        return {dimension.name: dimension.values[level] for dimension, level in levels if level}

    def columns(self, points: Ints) -> Floats:
        """One-hot rows."""
        rows = np.zeros((len(points), len(self.level)))
        np.put_along_axis(rows, points + self.first, 1.0, axis=1)
        return rows

    def neighbours(self, point: Ints) -> Ints:
        """For each column, the point with that one level set."""
        points = np.tile(point, (len(self.level), 1))
        points[np.arange(len(points)), self.parameter] = self.level
        return points


def _alike(dimension: Dimension) -> Floats:
    if not dimension.ordered:
        return np.eye(len(dimension.values))
    values = np.array(dimension.values, float)
    # A negative value leaves the choice to the solver, and is like no other.
    rank = np.argsort(np.argsort(values)) - 100.0 * (values < 0)
    return ALIKE ** np.abs(rank - rank[:, None])
