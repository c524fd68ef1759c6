"""`auto` where the truth is known: pure noise, a clear pattern, and the coverage of its interval."""

from dataclasses import replace

import numpy as np

from app.selectors import auto
from benchmarks.selection.worlds import World, chosen, halves, uniform

FAMILIES = 200
NOISE = uniform(np.ones(12))
ONE_BETTER = uniform([1, 0.7, *np.ones(10)])


def families(world: World, instances: int, runs: int | None, count: int):
    """Fitted choosers, each with the generator that drew its family."""
    for seed in range(count):
        random = np.random.default_rng(seed)
        yield auto.fit(world.evidence(instances, random, runs), seed), random


def leaves_default(
    world: World, instances: int = 60, runs: int | None = None, count: int = FAMILIES
) -> float:
    """The share of families in which any new instance gets something else."""
    fitted = families(world, instances, runs, count)
    return np.mean([chosen(chooser, world.instances(100, random)[0]).any() for chooser, random in fitted])


def right_half(
    world: World, instances: int = 60, runs: int | None = None, count: int = FAMILIES // 4
) -> float:
    """The share of new instances that get their fastest configuration."""
    hits = []
    for chooser, random in families(world, instances, runs, count):
        features, times = world.instances(500, random)
        hits.append(chosen(chooser, features) == times.argmin(axis=1))
    return np.mean(hits)


def coverage(world: World, instances: int = 60, runs: int | None = None, count: int = FAMILIES // 2) -> str:
    """Among the families for which a gain is stated."""
    covered = []
    for chooser, random in families(world, instances, runs, count):
        gain = chooser.choose(world.instances(1, random)[0])[0].gain
        if gain is not None:
            covered.append(gain.low <= world.gain(chooser, random) <= gain.high)
    return f"{sum(covered)} of {len(covered)}"


def main() -> None:
    print(f"Pure noise, leaves the default: {leaves_default(NOISE):.1%}")
    print(f"  with hardness of sigma 1.5: {leaves_default(replace(NOISE, hardness=1.5)):.1%}")
    print(f"  300 instances, one run each: {leaves_default(NOISE, 300, 1):.1%}")
    print(f"Two halves, right choice: {right_half(halves()):.1%}")
    print(f"  600 instances, one run each: {right_half(halves(), 600, 1):.1%}")
    print(f"Interval covers the truth, two halves: {coverage(halves())}")
    print(f"  1.5 times faster in each half: {coverage(halves(speedup=1.5))}")
    print(f"  one configuration 30% faster: {coverage(ONE_BETTER)}")
    print(f"  the same, with half of the runs: {coverage(ONE_BETTER, 100, 6)}")
    print(f"  the same, 600 instances, one run each: {coverage(ONE_BETTER, 600, 1)}")


if __name__ == "__main__":
    main()
