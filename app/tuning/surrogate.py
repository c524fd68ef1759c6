"""A Gaussian process of log cost over configurations and instances.

Log cost is the instance's hardness plus the configuration's effect. The effect is mostly shared by all
instances, partly by those with like features, and partly the instance's own. Two configurations are alike
as far as they agree on the parameters that matter, and the fit learns which those are. Capped runs enter as
lower bounds, by expectation propagation (Rasmussen and Williams, section 3.6), which the libraries' regressors
do not offer.
"""

from collections.abc import Mapping

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.special import erfcx

from app.stats.arrays import Floats, Ints
from app.tuning.grid import Grid
from app.tuning.observations import Observations

# The priors' medians: the variances, then a parameter's relevance by its weight in the space.
VARIANCES = {"shared": 1.2, "like": 0.04, "own": 0.03, "hardness_like": 0.3, "hardness": 0.2, "noise": 0.12}
# What helps one kind of instance says little about another kind.
BETWEEN_KINDS = {"shared": 0.5, "like": 0.7}
RELEVANCE = {1: 0.0025, 2: 0.012, 3: 0.035}
PRIOR_SPREAD = 1.0
# Each fit carries on from the last one's hyperparameters, so a few steps are enough.
STEPS = (0.0, 0.6, 0.4, 0.25)


class Surrogate:
    def __init__(self, grid: Grid, seen: Observations, start: Mapping[str, float]) -> None:
        self.grid, self.seen = grid, seen
        priors = VARIANCES | (BETWEEN_KINDS if seen.kind.any() else {})
        priors |= {dimension.name: RELEVANCE[dimension.weight] for dimension in grid.dimensions}
        prior = np.log(list(priors.values()))
        logs = np.array([start.get(name, median) for name, median in zip(priors, prior, strict=True)])
        self._columns = grid.columns(seen.points)
        self._spread = self._columns @ grid.alike
        self._centre = float(seen.cost.mean())
        # Each lower bound stands in as an observation, with a variance of its own.
        self._target = seen.cost + 0.35 * seen.censored - self._centre
        self._doubt = 0.15 * seen.censored
        self._solve(logs)
        for step in STEPS:
            if step:
                slope = self._slope() - (logs - prior) / PRIOR_SPREAD**2
                # Every run informs the noise, so its slope is far steeper than the others.
                slope[len(VARIANCES) - 1] /= 1 + len(seen.cost) / 8
                logs = logs + step * np.tanh(slope)
            self._propagate()
            self._solve(logs)
        self.hyperparameters = dict(zip(priors, logs.round(2).tolist(), strict=True))
        self._by_instance = self._weights[:, None] * self._effect[seen.instance]
        self._base = self._centre + self._weights @ self._hardness[seen.instance]

    def mean(self, points: Ints) -> Floats:
        """Log cost, by point and instance."""
        return self._base + self._between(points, self._spread) @ self._by_instance

    def deviation(self, point: Ints) -> Floats:
        """How unsure the point's log cost is on each instance."""
        rows = self.seen.instance
        cross = self._hardness[:, rows] + self._effect[:, rows] * self._between(point[None], self._spread)
        prior = np.diag(self._hardness + self._effect)
        return np.sqrt(np.maximum(prior - ((cross @ self._inverse) * cross).sum(axis=1), 0))

    def covariance(self, points: Ints, origin: Ints, shares: Floats) -> Floats:
        """Of the points' differences from the origin, in log cost averaged over instances by these shares."""
        both = np.vstack([origin, points])
        effect = self._effect @ shares
        cross = self._between(both, self._spread) * effect[self.seen.instance]
        prior = self._between(both, self.grid.columns(both) @ self.grid.alike) * (shares @ effect)
        joint = prior - cross @ self._inverse @ cross.T
        return joint[1:, 1:] - joint[1:, :1] - joint[:1, 1:] + joint[0, 0]

    def _between(self, points: Ints, spread: Floats) -> Floats:
        agreement = (self.grid.columns(points) * self._relevance[self.grid.parameter]) @ spread.T
        return np.exp(agreement - self._relevance.sum())

    def _solve(self, logs: Floats) -> None:
        self._variances, self._relevance = np.split(np.exp(logs), [len(VARIANCES)])
        shared, like, own, hardness_like, hardness, self.noise = self._variances
        alike, same, rows = self.seen.alike, np.eye(len(self.seen.alike)), self.seen.instance
        self._effect = shared + like * alike + own * same
        self._hardness = 1.0 + hardness_like * alike + hardness * same
        self._agreement = self._between(self.seen.points, self._spread)
        self._effects = self._agreement * self._effect[rows][:, rows]
        kernel = self._effects + self._hardness[rows][:, rows]
        kernel.flat[:: len(rows) + 1] += self.noise + self._doubt + 1e-4
        half = dpotri(dpotrf(kernel.T, overwrite_a=True)[0], overwrite_c=True)[0]
        self._inverse = half + half.T
        self._inverse.flat[:: len(rows) + 1] /= 2
        self._weights = self._inverse @ self._target

    def _propagate(self) -> None:
        """Matches each bound's stand-in to what the other runs predict, truncated at the bound."""
        capped = self.seen.censored
        precision = np.diag(self._inverse)[capped]
        mean = self._target[capped] - self._weights[capped] / precision
        variance = np.maximum(1 / precision - self._doubt[capped], self.noise)
        z = np.clip((self.seen.cost[capped] - self._centre - mean) / np.sqrt(variance), -3.5, 30)
        hazard = np.sqrt(2 / np.pi) / erfcx(z / np.sqrt(2))
        self._target[capped] = mean + np.sqrt(variance) / (hazard - z)
        self._doubt[capped] = variance * (1 / (hazard * (hazard - z)) - 1)

    def _slope(self) -> Floats:
        """The log marginal likelihood's gradient in the log hyperparameters."""
        pull = (np.outer(self._weights, self._weights) - self._inverse) / 2
        member = np.eye(len(self.seen.alike))[self.seen.instance]
        effect, hardness = (member.T @ part @ member for part in (pull * self._agreement, pull))
        variances = [effect.sum(), (effect * self.seen.alike).sum(), np.trace(effect)]
        variances += [(hardness * self.seen.alike).sum(), np.trace(hardness), np.trace(pull)]
        pull *= self._effects
        agreeing = np.bincount(self.grid.parameter, ((pull @ self._spread) * self._columns).sum(axis=0))
        return np.concatenate([self._variances * variances, self._relevance * (agreeing - pull.sum())])
