"""Measures what the tuners found on the unseen instances, with seeds that no tuner used."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from queue import SimpleQueue

import numpy as np

from app.domain.run import Trial
from app.domain.values import Configuration
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.stats.arrays import Floats
from benchmarks.tuning.arena import Arena
from benchmarks.tuning.journal import Journal, identity
from benchmarks.tuning.result import Result

SEEDS = (1_999_999_001, 1_999_999_002)


@dataclass(frozen=True)
class Entry:
    """One thing to score: a configuration for each of the first unseen instances."""

    label: str
    budget: float
    configurations: Sequence[Configuration]
    seeds: Sequence[int] = SEEDS
    stopped: float | None = None
    """For an incumbent from part of the way, the solver seconds by then."""


def entries(arena: Arena, result: Result, curve: int) -> Iterator[Entry]:
    """What was served and, on one seed, earlier incumbents: `curve` instances each, all for our halfway one."""
    count, tuner, budget = len(arena.unseen), result.tuner, result.budget
    if result.choices:
        selector = "auto" if tuner == "campaign" else "nearest"
        yield Entry(f"{tuner} with {selector}", budget, [result.choices[key] for key in arena.unseen])
    if tuner == "gurobi-tuner":
        return
    yield Entry(tuner, budget, [result.served] * count)
    if result.choices:
        # The rival of choosing by instance is the family's best, whether or not it passed the check.
        if result.at(math.inf) != result.served:
            yield Entry(f"{tuner}, its unverified best", budget, [result.at(math.inf)] * count)
    elif budget >= 900:
        for share in (1 / 8, 1 / 4, 1 / 2):
            if instances := count if (tuner, share) == ("campaign", 1 / 2) else curve:
                yield Entry(tuner, budget, [result.at(share * budget)] * instances, SEEDS[:1], share * budget)


class Scores:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.default = Entry("default", 0, [{}] * len(arena.unseen))
        self._journal = Journal(f"{arena.family.name}/scores")
        self._made = {identity(trial): trial.outcome for trial in self._journal.read()}

    def measure(self, wanted: Sequence[Entry], jobs: int) -> None:
        """Instance by instance, so that a machine whose speed drifts treats all entries alike."""
        trials = {
            identity(trial): trial for entry in (self.default, *wanted) for trial in self._trials(entry)
        }
        missing = [trial for key, trial in trials.items() if key not in self._made]
        processes: SimpleQueue[SolverProcess] = SimpleQueue()

        def solve(trial: Trial) -> Trial:
            process = processes.get()
            try:
                return replace(
                    trial,
                    outcome=run_trial(process, self.arena.family, self.arena.model(trial.instance), trial),
                )
            finally:
                processes.put(process)

        with ExitStack() as stack:
            for _ in range(jobs):
                processes.put(stack.enter_context(SolverProcess()))
            pool = stack.enter_context(ThreadPoolExecutor(jobs))
            for trial in pool.map(solve, sorted(missing, key=lambda trial: (trial.seed, trial.instance))):
                self._journal.append(trial)
                self._made[identity(trial)] = trial.outcome

    def costs(self, entry: Entry) -> Floats:
        """For each instance, the mean over seeds. A run that did not finish counts as the cutoff."""
        kpi = self.arena.family.kpi
        outcomes = (self._made[identity(trial)] for trial in self._trials(entry))
        costs = [outcome.kpi[kpi.name] if outcome.status.finished else kpi.cutoff for outcome in outcomes]
        return np.reshape(costs, (-1, len(entry.seeds))).mean(axis=1)

    def _trials(self, entry: Entry) -> Iterator[Trial]:
        for instance, configuration in zip(self.arena.unseen, entry.configurations, strict=False):
            for seed in entry.seeds:
                yield Trial(instance, configuration, seed, self.arena.family.kpi.cutoff, math.inf, "score")
