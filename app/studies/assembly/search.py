"""A campaign on one instance, standing in for the tuner that HiGHS lacks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import orjson

from app.domain.run import Trial
from app.domain.values import Configuration, canonical
from app.tuning.campaign import Campaign
from app.tuning.search import Brief, Findings, Pause

# The study solves the finalists again itself, so the campaign is promised more time than it gets and is
# stopped before its last check.
PROMISED = 3

Step = tuple[Configuration, float | None, float]
"""A configuration, its KPI if it finished, and the solver seconds that it took."""


class SearchOnly:
    def __init__(self, brief: Brief) -> None:
        self._budget = brief.budget
        self._campaign = Campaign(replace(brief, budget=PROMISED * brief.budget))

    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        spent = sum(trial.outcome.seconds for trial in trials if trial.outcome)
        return Pause.DONE if spent >= self._budget else self._campaign.ask(trials)

    def findings(self, trials: Sequence[Trial]) -> Findings:
        return self._campaign.findings(trials)


def best_within(steps: Sequence[Step], budget: float, cutoff: float) -> list[Configuration]:
    """What had beaten the default by this budget, best first. An unfinished run counts at the cutoff."""
    values, spent = defaultdict(list), 0.0
    for configuration, value, seconds in steps:
        spent += seconds
        if spent <= budget:
            values[canonical(configuration)].append(cutoff if value is None else value)
    means = {spelling: fmean(own) for spelling, own in values.items() if min(own) < cutoff}
    better = (spelling for spelling in means if means[spelling] < means.get("{}", cutoff))
    return [orjson.loads(spelling) for spelling in sorted(better, key=means.__getitem__)]
