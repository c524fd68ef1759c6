"""What the surrogate expects of the whole family, or of one part of it."""

from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Floats, Ints
from app.tuning.surrogate import Surrogate

# In log cost, what a changed parameter must save to be worth keeping.
UPKEEP = 0.008
CLIMB_STEPS = 8


@dataclass(frozen=True)
class Outlook:
    surrogate: Surrogate
    focus: Floats
    """How much each training instance counts."""
    barred: frozenset[bytes]
    """Points that are banned, or that gave a wrong answer."""

    def costs(self, points: Ints) -> Floats:
        """By point and training instance."""
        return np.exp(self.surrogate.mean(points)[:, : len(self.focus)])

    def total(self, points: Ints) -> Floats:
        """The log of each point's total cost."""
        return np.log(self.costs(points) @ self.focus)

    def score(self, points: Ints) -> Floats:
        """Lower is better. Of two points that cost the same, the one that changes less wins."""
        barred = np.array([point.tobytes() in self.barred for point in points])
        return self.total(points) + UPKEEP * np.count_nonzero(points, axis=1) + 100.0 * barred

    def saving(self, point: Ints, baseline: Ints) -> float:
        """The share of the baseline's cost that the point saves."""
        return float(-np.expm1(np.subtract(*self.total(np.array([point, baseline])))))

    def covariance(self, points: Ints, origin: Ints) -> Floats:
        """Of the points' totals less the origin's."""
        shares = np.zeros(len(self.surrogate.seen.alike))
        shares[: len(self.focus)] = self.costs(origin[None])[0] * self.focus
        return self.surrogate.covariance(points, origin, shares / shares.sum())

    def climb(self, point: Ints) -> Ints:
        """Changes one parameter at a time, for as long as that helps."""
        for _ in range(CLIMB_STEPS):
            points = np.vstack([point, self.surrogate.grid.neighbours(point)])
            better = points[self.score(points).argmin()]
            if (better == point).all():
                break
            point = better
        return point

    def elites(self, count: int) -> Ints:
        """The best points that have been run, best first."""
        points = np.array(list({point.tobytes(): point for point in self.surrogate.seen.points}.values()))
        return points[np.argsort(self.score(points))[:count]]

    def best(self, *starts: Ints) -> Ints:
        """Judged by all runs together, so that a few lucky ones do not make a winner."""
        peaks = np.array([self.climb(start) for start in (*starts, *self.elites(2))])
        return peaks[self.score(peaks).argmin()]
