"""The function that a peer minimises, with the solver budget that it may spend."""

from dataclasses import replace

from app.domain.run import Trial
from app.domain.values import Configuration
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.tuning.space import dimensions
from benchmarks.tuning.arena import Arena
from benchmarks.tuning.journal import Journal, identity

INSTANCES = 12
CAPPED_PENALTY = 2


class Target:
    """A seeded peer that is started again asks for the same runs, which the journal answers."""

    def __init__(
        self, arena: Arena, budget: float, seed: int, journal: Journal, process: SolverProcess
    ) -> None:
        self.arena, self.budget, self.seed = arena, budget, seed
        self.instances = arena.training(INSTANCES, seed)
        self.space = dimensions(arena.family, self.instances.values())
        self.spent = 0.0
        self._journal, self._process = journal, process
        self._made = {identity(trial): trial.outcome for trial in journal.read()}

    def configuration(self, chosen: dict[str, int]) -> Configuration:
        """From the position of each parameter's value."""
        return dict(sorted((d.name, d.values[chosen[d.name]]) for d in self.space if chosen[d.name]))

    def cost(self, configuration: Configuration, instance: str, seed: int) -> float:
        family, cap = self.arena.family, self.arena.peer_cap
        trial = Trial(instance, configuration, seed, cap, 10 * cap, "peer")
        if (outcome := self._made.get(identity(trial))) is None:
            outcome = run_trial(self._process, family, self.arena.model(instance), trial)
            self._made[identity(trial)] = outcome
            self._journal.append(replace(trial, outcome=outcome))
        self.spent += outcome.seconds
        return outcome.kpi[family.kpi.name] if outcome.status.finished else CAPPED_PENALTY * cap
