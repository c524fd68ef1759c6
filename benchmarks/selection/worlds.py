"""Simulated families, in which the truth is known."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.family import Kpi
from app.selectors.contract import Chooser
from app.selectors.evidence import Evidence

KPI = Kpi(cutoff=600)


@dataclass(frozen=True)
class World:
    """Log-normal run times. Configuration 0 is the default."""

    left: np.ndarray
    """Each configuration's time, as a factor, where the first feature is below a half."""
    right: np.ndarray
    hardness: float = 0.5
    """Its sigma. The second feature explains half of its variance."""
    noise: float = 0.3
    width: int = 5

    def instances(self, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Their features, and each configuration's time on them before noise."""
        features = random.random((count, self.width))
        features[:, 1] = random.normal(size=count)
        hardness = self.hardness * (features[:, 1] + random.normal(size=count)) / 2**0.5
        factors = np.where(features[:, :1] < 0.5, self.left, self.right)
        return features, 10 * np.exp(hardness)[:, None] * factors

    def measured(self, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return times * random.lognormal(0, self.noise, times.shape)

    def evidence(self, count: int, random: np.random.Generator, runs: int | None = None) -> Evidence:
        """With every configuration run on every instance, or `runs` of them drawn at random."""
        features, times = self.instances(count, random)
        values = self.measured(times, random)
        if runs is not None:
            values[random.random(values.shape).argsort(axis=1) >= runs] = np.nan
        return Evidence.from_table(features, values, KPI, default=0)

    def gain(self, chooser: Chooser, random: np.random.Generator) -> float:
        """The share of the default's time that the chooser really saves."""
        features, times = self.instances(5000, random)
        return 1 - times[np.arange(len(times)), chosen(chooser, features)].sum() / times[:, 0].sum()


def chosen(chooser: Chooser, features: np.ndarray) -> np.ndarray:
    return np.array([choice.configuration for choice in chooser.choose(features)])


def uniform(factors) -> World:
    """No feature says which configuration is faster."""
    return World(np.asarray(factors, float), np.asarray(factors, float))


def halves(count: int = 12, speedup: float = 2.5) -> World:
    """Configuration 1 is faster in the left half of the space, and 2 in the right."""
    left, right = np.ones((2, count))
    left[1] = right[2] = 1 / speedup
    return World(left, right)


def large_base(instances: int, configurations: int, runs: int, width: int) -> Evidence:
    """Each instance has `runs` runs, of configurations drawn at random."""
    random = np.random.default_rng(0)
    world = replace(halves(3), width=width)
    features, times = world.instances(instances, random)
    row = np.repeat(np.arange(instances), runs)
    configuration = random.integers(configurations, size=len(row))
    cost = world.measured(times[row, np.where(configuration < 3, configuration, 0)], random)
    return replace(
        Evidence.from_table(features, np.full((instances, 1), np.nan), KPI, default=0),
        configurations=configurations,
        row=row,
        configuration=configuration,
        cost=cost,
        censored=np.zeros(len(row), bool),
        penalised=np.zeros(len(row), bool),
        weight=np.ones(len(row)),
    )
