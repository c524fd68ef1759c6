"""The study's solves and tuner calls. Each is made once, and then read from the journal."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from app.domain.case import Status
from app.domain.model import ModelFile
from app.domain.run import Outcome, Trial
from app.domain.values import Configuration
from app.families.assembly import Assembly
from app.solvers.parameters import parameters
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.stats.costs import REACHED
from app.studies.assembly.presets import Preset
from app.studies.assembly.search import SearchOnly, Step, best_within
from app.studies.journal import Journal, Progress
from app.tuning.local import run_search
from app.tuning.search import Brief

# The share of default runs that reached the paper's cutoff.
CAPPED = 2 / 3
PILOT_INSTANCES = 60
STRETCHES = (1, 4, 16, 64, 256)


@dataclass(frozen=True)
class Run:
    cost: float
    """PAR-10."""
    cpu: float
    timed_out: bool


class Lab:
    """Instances by number, and a cutoff at which about two thirds of default runs are capped."""

    def __init__(
        self, preset: Preset, seed: int, process: SolverProcess, journal: Journal, progress: Progress
    ) -> None:
        self.preset, self.family, self._seed = preset, preset.family, seed
        self._process, self._journal = process, journal
        self._problem = Assembly(preset.family)
        demands = self._problem.sample(preset.instances, np.random.default_rng(seed))
        self.demands = journal.once(["demands"], lambda: demands)
        self._features = [self._problem.instance(given).features for given in self.demands]
        self.features = np.array([list(features.values()) for features in self._features], float)
        self.cutoff: float = journal.once(["cutoff"], partial(self._pilot, progress))
        self.family = replace(self.family, kpi=replace(self.family.kpi, cutoff=self.cutoff))

    def runs(self, instance: int, configuration: Configuration, held_out: bool = False) -> list[Run]:
        """Held-out runs use seeds that no case base has."""
        first = 1 + held_out * self.preset.seeds
        runs = []
        for seed in range(first, first + self.preset.seeds):
            value, cpu = self._solve(instance, configuration, seed)
            if value is None or value > self.cutoff:
                runs.append(Run(self.cutoff * self.family.kpi.penalty, cpu, timed_out=True))
            else:
                runs.append(Run(value, cpu, timed_out=False))
        return runs

    def finalists(self, instance: int, budget: float) -> list[Configuration]:
        """The best configurations from tuning this instance alone."""
        if self.family.solver == "gurobi":
            found = self._journal.once(["tuner", instance, budget], partial(self._tuner, instance, budget))
        else:
            steps = self._journal.once(["search", instance], partial(self._search, instance))
            found = best_within(steps, budget, self.cutoff)
        return found[: self.preset.finalists]

    def _pilot(self, progress: Progress) -> float:
        count, values = min(self.preset.instances, PILOT_INSTANCES), []
        for instance in range(count):
            value, _ = self._solve(instance, {}, seed=0)
            values.append(self.family.kpi.cutoff if value is None else value)
            progress("Setting the cutoff", instance + 1, count)
        return float(np.quantile(np.array(values), 1 - CAPPED))

    def _solve(self, instance: int, configuration: Configuration, seed: int) -> tuple[float | None, float]:
        """The run's KPI and its CPU seconds."""
        key = ["solve", instance, configuration, seed]
        return self._journal.once(key, partial(self._to_the_cutoff, instance, configuration, seed))

    def _to_the_cutoff(
        self, instance: int, configuration: Configuration, seed: int
    ) -> tuple[float | None, float]:
        """A busy machine can stop a run short of its limit. That is no timeout, so it is given longer."""
        kpi = self.family.kpi
        assert kpi.cutoff
        for stretch in STRETCHES:
            outcome = self._run(
                Trial(str(instance), configuration, seed, kpi.cutoff * stretch, math.inf, "study")
            )
            if outcome.status is not Status.TIMEOUT or outcome.kpi[kpi.name] >= kpi.cutoff * REACHED:
                break
        # A run that went past the cutoff is charged only the time that it took to get there.
        share = kpi.cutoff / max(outcome.kpi.get(kpi.name, 0), kpi.cutoff)
        return self._value(outcome), share * outcome.kpi.get("cpu", outcome.seconds)

    def _value(self, outcome: Outcome) -> float | None:
        return outcome.kpi[self.family.kpi.name] if outcome.status is Status.SOLVED else None

    def _model(self, instance: str) -> ModelFile:
        return self._problem.model(self.demands[int(instance)])

    def _run(self, trial: Trial) -> Outcome:
        return run_trial(self._process, self.family, self._model(trial.instance), trial)

    def _tuner(self, instance: int, budget: float) -> list[Configuration]:
        capped: Configuration = {parameters("gurobi").limits[self.family.kpi.name]: self.cutoff}
        return self._run(Trial(str(instance), capped, 0, None, budget, "study", tuner=True)).finalists

    def _search(self, instance: int) -> list[Step]:
        """One search at the largest budget. A smaller budget sees only its start."""
        features = {str(instance): self._features[instance]}
        brief = Brief(self.family, features, max(self.preset.budgets), self._seed + instance)
        trials = run_search(SearchOnly(brief), self.family, self._model)
        return [(t.configuration, self._value(t.outcome), t.outcome.seconds) for t in trials if t.outcome]
