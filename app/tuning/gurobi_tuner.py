"""The first paper's way to fill a case base: Gurobi's own tuner on each instance alone."""

from collections.abc import Iterator, Sequence
from itertools import product

from app.domain.run import Trial
from app.tuning.search import Brief, Findings, Pause

TUNER_SHARE = 0.6
SEEDS = 3
# A solve stopped sooner than this says nothing.
SHORTEST = 0.05


class GurobiTuner:
    """The tuner ranks by wall time on a few seeds, so its finalists are solved again on fresh ones."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.share = brief.budget / len(brief.instances)

    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        by_instance: dict[str, list[Trial]] = {key: [] for key in self.brief.instances}
        for trial in trials:
            by_instance[trial.instance].append(trial)
        for key, made in by_instance.items():
            if not made:
                return Trial(key, {}, 0, None, self.share * TUNER_SHARE, "tuner", tuner=True)
            if made[0].outcome:
                left = self.share - sum(t.outcome.seconds if t.outcome else t.seconds for t in made)
                if left > SHORTEST and (again := list(self._solves(made[0], left))[len(made) - 1 :]):
                    return again[0]
        return Pause.DONE if all(trial.outcome for trial in trials) else Pause.WAIT

    def _solves(self, tuned: Trial, seconds: float) -> Iterator[Trial]:
        """The default and the best finalist first, since the budget may not reach the rest."""
        assert tuned.outcome
        finalists = [found for found in tuned.outcome.finalists if found not in self.brief.banned]
        # The tuner itself uses the lowest seeds.
        seeds = [1000 + self.brief.seed % 10**6 * SEEDS + number for number in range(SEEDS)]
        for group in ([{}, *finalists[:1]], *([finalist] for finalist in finalists[1:])):
            for seed, configuration in product(seeds, group):
                yield Trial(
                    tuned.instance, configuration, seed, self.brief.family.kpi.cutoff, seconds, "finalists"
                )

    def findings(self, trials: Sequence[Trial]) -> Findings:
        tuned = [trial.outcome for trial in trials if trial.tuner and trial.outcome]
        solves = sum(1 for trial in trials if trial.outcome and not trial.tuner)
        return Findings(
            f"Gurobi's tuner proposed {sum(len(outcome.finalists) for outcome in tuned)} configurations on "
            f"{len(tuned)} instances, and {solves} solves on fresh seeds are stored as cases."
        )
