"""A made-up solver and made-up workers, to try a search without solving anything."""

import heapq
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.domain.case import Status
from app.domain.family import Family, Kpi
from app.domain.run import Outcome, Trial
from app.domain.values import Configuration, Features, digest
from app.tuning.search import Pause, Search
from app.tuning.space import dimensions

FAMILY = Family("simulated", solver="gurobi", default={}, fixed={"Threads": 1}, kpi=Kpi("work", cutoff=30))
# How far a value moves log cost, by its parameter's weight in the space.
SPREAD = {1: 0.07, 2: 0.14, 3: 0.3}


class Landscape:
    """Log cost: hardness, plus effects of single settings and of pairs, plus noise. Most changes do harm."""

    def __init__(
        self, seed: int, *, kinds: int = 1, scale: float = 1.7, noise: float = 0.4, effect: float = 1
    ) -> None:
        """Each kind of instance has effects of its own. `scale` is the default's median cost."""
        self.seed, self.kinds, self.scale, self.noise = seed, kinds, scale, noise
        rng = np.random.default_rng(seed)
        space = dimensions(FAMILY, [{}])
        settings = [(dimension, value) for dimension in space for value in dimension.values[1:]]
        self._column = {(dimension.name, value): column for column, (dimension, value) in enumerate(settings)}
        shape = (kinds, len(settings))
        spread = np.array([SPREAD[dimension.weight] for dimension, _ in settings]) * rng.lognormal(
            -0.3, 0.7, shape
        )
        self._single = effect * spread * rng.normal(0.5, 1, shape)
        pairs = rng.normal(0.3, 1, (*shape, len(settings))) * spread[:, None] * spread[:, :, None]
        self._pairs = effect * 0.7 * np.triu(pairs, 1)

    def instances(self, count: int) -> dict[str, Features]:
        sizes = np.random.default_rng([self.seed, 1]).normal(0, 0.5, count).round(4).tolist()
        return {
            f"{number % self.kinds} {size}": {
                "kind": float(number % self.kinds),
                "size": size if self.kinds == 1 else 0.0,
            }
            for number, size in enumerate(sizes)
        }

    def factor(self, configuration: Configuration, kind: int = 0) -> float:
        """The configuration's true cost, as a multiple of the default's."""
        chosen = [self._column[setting] for setting in configuration.items() if setting in self._column]
        total = self._single[kind, chosen].sum() + self._pairs[kind][np.ix_(chosen, chosen)].sum()
        # Savings run into diminishing returns.
        return float(np.exp(total if total > 0 else 2 * np.tanh(total / 2)))

    def solve(self, trial: Trial) -> Outcome:
        kind, size = trial.instance.split()
        luck = np.random.default_rng(int(digest([trial.instance, trial.configuration, trial.seed]), 16))
        cost = (
            self.scale
            * self.factor(trial.configuration, int(kind))
            * np.exp(luck.normal(float(size), self.noise))
        )
        limit = min(trial.cap or np.inf, trial.seconds)
        if cost <= limit:
            return Outcome(Status.SOLVED, {"work": float(cost), "objective": 100.0}, float(cost))
        gap = float(0.01 * np.log(cost / limit) * luck.lognormal(0, 0.5))
        return Outcome(Status.TIMEOUT, {"work": limit, "gap": gap}, limit)


@dataclass(frozen=True)
class Simulated:
    trials: list[Trial]
    wall: float
    asking: float
    """Real CPU seconds spent in the search. Workers ask in turn, so it holds up the simulated clock."""


def simulate(
    search: Callable[[], Search],
    solve: Callable[[Trial], Outcome],
    workers: int = 1,
    trials: Sequence[Trial] = (),
) -> Simulated:
    """Each worker has a search object of its own, as each process does."""
    made, idle = list(trials), [search() for _ in range(workers)]
    running: list[tuple[float, int, Outcome, Search]] = []
    now = asking = 0.0
    while True:
        while idle:
            start = time.process_time()
            trial = idle[-1].ask(made)
            took = time.process_time() - start
            now, asking = now + took, asking + took
            if isinstance(trial, Pause):
                if not running:
                    assert trial is Pause.DONE, "The search waits for nothing."
                    return Simulated(made, now, asking)
                break
            outcome = solve(trial)
            heapq.heappush(running, (now + outcome.seconds, len(made), outcome, idle.pop()))
            made.append(trial)
        end, position, outcome, worker = heapq.heappop(running)
        made[position] = replace(made[position], outcome=outcome)
        now = max(now, end)
        idle.append(worker)
