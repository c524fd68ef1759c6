"""A thousand production solves with exploration on and no worker, against always using the default."""

import numpy as np

from app.domain.family import Family
from app.selectors import auto, exploration
from app.selectors.evidence import Evidence
from benchmarks.selection.worlds import KPI, uniform

SOLVES, REFIT_EVERY, CANDIDATES = 1000, 25, 10
SEEDS = range(10)


def change_in_time(winner: bool, seed: int, solves: int = SOLVES, refit_every: int = REFIT_EVERY) -> float:
    """As a share of the default's total. Candidates are 0 to 30% slower, but a winner is 40% faster."""
    random = np.random.default_rng(seed)
    factors = np.append(1, random.uniform(1, 1.3, CANDIDATES))
    if winner:
        factors[random.integers(1, CANDIDATES + 1)] = 0.6
    world = uniform(factors)
    features, times = world.instances(solves, random)
    times = world.measured(times, random)
    reported = np.full(times.shape, np.nan)
    for start in range(0, solves, refit_every):
        evidence = Evidence.from_table(features[:start], reported[:start], KPI, default=0)
        explorer = exploration.fit(evidence, range(1, CANDIDATES + 1))
        for row, choice in enumerate(auto.fit(evidence).choose(features[start : start + refit_every]), start):
            drawn = explorer.draw(choice.configuration, Family.explore, random)
            configuration = drawn[0] if drawn else choice.configuration
            reported[row, configuration] = times[row, configuration]
    return np.nansum(reported) / times[:, 0].sum() - 1


def main() -> None:
    for winner, name in ((True, "One candidate 40% faster"), (False, "All 0 to 30% slower")):
        changes = [change_in_time(winner, seed) for seed in SEEDS]
        print(f"{name}: mean {np.mean(changes):+.1%}, from {min(changes):+.1%} to {max(changes):+.1%}")


if __name__ == "__main__":
    main()
