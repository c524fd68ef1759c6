"""Makes the runs that Hydra's portfolio lacks."""

from collections.abc import Sequence

import numpy as np

from app.domain.case import Status
from app.domain.family import Kpi
from app.domain.run import Trial
from app.domain.values import canonical
from app.stats.costs import penalised
from app.tuning.search import Brief, Findings, Pause


class Fill:
    """Each of the brief's candidates on each instance that it has not been run on to the end, in their order."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        made = {
            (trial.instance, canonical(trial.configuration))
            for trial in brief.earlier
            if _conclusive(brief.family.kpi, trial)
        }
        self.missing = [
            (key, configuration)
            for configuration in brief.candidates
            for key in brief.instances
            if (key, canonical(configuration)) not in made
        ]

    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        left = self.brief.budget - sum(t.outcome.seconds if t.outcome else t.seconds for t in trials)
        if len(trials) < len(self.missing) and left > 0.01 * self.brief.budget:
            key, configuration = self.missing[len(trials)]
            cutoff = self.brief.family.kpi.cutoff
            # Leave budget for other workers; a unit of work is about a second.
            return Trial(key, configuration, self.brief.seed, cutoff, min(left, 3 * (cutoff or left)), "fill")
        return Pause.DONE if all(trial.outcome for trial in trials) else Pause.WAIT

    def findings(self, trials: Sequence[Trial]) -> Findings:
        made = sum(1 for trial in trials if trial.outcome)
        return Findings(f"Made {made} of the {len(self.missing)} runs that the portfolio lacked.")


def _conclusive(kpi: Kpi, trial: Trial) -> bool:
    """Whether the selectors know the run's cost. One that was stopped early gives them a bound at most."""
    assert trial.outcome
    status, value = trial.outcome.status, trial.outcome.kpi.get(kpi.name, trial.cap or np.nan)
    _, censored, _ = penalised(kpi, *np.atleast_1d(value, status.finished, status == Status.TIMEOUT))
    return status != Status.INTERRUPTED and not censored[0]
