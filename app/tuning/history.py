"""What finished trials say: each one's cost, and which configurations cannot be trusted."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

import numpy as np

from app.domain.case import Status
from app.domain.errors import InvalidInput
from app.domain.family import Family
from app.domain.run import Trial
from app.domain.values import Configuration, canonical
from app.solvers.parameters import parameters
from app.stats.optima import disagreeing
from app.tuning.ledger import LONGEST
from app.tuning.search import Brief

Measure = Literal["kpi", "gap"]
DEFAULT = canonical({})
# A stopped run counts as having gone the whole way from this share of it: solvers keep limits loosely.
NEARLY = 0.8
# On the gap's scale, what a run costs that closes the gap just at the cutoff.
CLOSED = 1e-3


@dataclass(frozen=True, slots=True)
class Run:
    instance: str
    configuration: Configuration
    key: str
    seed: int
    phase: str
    value: float
    """The family's KPI, as far as the run got."""
    seconds: float
    finished: bool
    failed: bool
    """It crashed, or its answer was wrong."""
    gap: float
    """At most 1, which is also the gap of a run with no solution."""


def require_tunable(family: Family) -> None:
    if family.solver is None:
        raise InvalidInput(f"The family {family.name!r} has no solver to tune.", "family")
    limited = parameters(family.solver).limits
    if family.kpi.name not in limited or family.kpi.direction != "min":
        message = f"A campaign minimises one of {', '.join(limited)}. Create the family with one as its KPI."
        raise InvalidInput(message, "family.kpi")


def usable(brief: Brief, configurations: Iterable[Configuration | None]) -> list[Configuration]:
    """The distinct configurations, canonical and without what the family fixes, that may be served."""
    assert brief.family.solver
    table = parameters(brief.family.solver)
    found = {}
    for given in filter(None, configurations):
        spelt = table.of_role(table.spell(given, "configuration"), "search")
        free = {name: value for name, value in spelt.items() if name not in brief.family.fixed}
        if free and free not in brief.banned:
            found[canonical(free)] = free
    return list(found.values())


class History:
    def __init__(self, brief: Brief, trials: Sequence[Trial]) -> None:
        self.family = brief.family
        self.dropped = _disagreeing(brief.family, [one for one in trials if one.instance in brief.instances])
        """By canonical spelling, the configurations whose answer differed from the others'."""
        self.runs = self.read(trials)
        rates = [run.seconds / run.value for run in self.runs[-200:] if run.value and run.seconds]
        self.rate = median(rates) if rates else 1.0
        """Solver seconds for each unit of the KPI."""
        self.horizon = min(self.family.kpi.cutoff or math.inf, LONGEST * brief.budget / self.rate)
        """The furthest that a run may go, in the units of the KPI."""

    def read(self, trials: Sequence[Trial]) -> list[Run]:
        runs = []
        for trial in trials:
            if (outcome := trial.outcome) is None or outcome.status == Status.INTERRUPTED:
                continue
            key, finished = canonical(trial.configuration), outcome.status.finished
            failed = outcome.status == Status.FAILED or key in self.dropped
            value = outcome.kpi.get(self.family.kpi.name, 0.0 if finished or failed else trial.cap or 0.0)
            gap = 0.0 if finished else min(outcome.kpi.get("gap", 1.0), 1.0)
            what = (trial.instance, trial.configuration, key, trial.seed, trial.phase)
            runs.append(Run(*what, value, outcome.seconds, finished and not failed, failed, gap))
        return runs

    def whole(self, run: Run) -> bool:
        """Whether the run finished or went as far as any may."""
        return run.finished or run.value >= NEARLY * self.horizon

    @property
    def measure(self) -> Measure:
        """The gap, while the default never finishes and other configurations seldom do."""
        finished = [run.key for run in self.runs if run.finished]
        return "kpi" if DEFAULT in finished or len(finished) > max(5, len(self.runs) / 4) else "gap"

    def gap_cost(self, run: Run) -> float:
        """The gap at the end. Among runs that close it, the sooner the better."""
        return 1.0 if run.failed else run.gap + CLOSED * min(run.value / self.horizon, 1.0)


def _disagreeing(family: Family, trials: Sequence[Trial]) -> dict[str, Configuration]:
    assert family.solver
    table = parameters(family.solver)
    answers = [
        (trial, answer) for trial in trials if trial.outcome and (answer := _answer(trial)) is not None
    ]
    numbers = {DEFAULT: 0}
    configuration = [numbers.setdefault(canonical(trial.configuration), len(numbers)) for trial, _ in answers]
    model = np.unique([trial.instance for trial, _ in answers], return_inverse=True)[1]
    gap, absolute = (float(table.value(family.fixed, name) or 0) for name in (table.gap, table.absolute_gap))
    optima = np.array([answer for _, answer in answers])
    # "There is no optimum" is an answer too: one that is far from any on that model.
    reach = np.zeros(len(model))
    np.fmax.at(reach, model, np.abs(optima))
    optima = np.where(np.isnan(optima), 10 * reach[model] + 1e3, optima)
    wrong = disagreeing(model, np.array(configuration, np.intp), optima, gap, absolute, trusted=0)
    configurations = (answers[position][0].configuration for position in np.flatnonzero(wrong))
    return {canonical(configuration): configuration for configuration in configurations}


def _answer(trial: Trial) -> float | None:
    assert trial.outcome
    if trial.outcome.status == Status.SOLVED:
        return trial.outcome.kpi.get("objective")
    return math.nan if trial.outcome.status.finished else None
