"""A campaign tunes a whole family, and lets every run inform the next. docs/campaigns.md describes it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from app.domain.run import Trial
from app.domain.values import Configuration
from app.tuning import check, complement, report
from app.tuning.grid import Grid
from app.tuning.history import DEFAULT, History, Run, require_tunable, usable
from app.tuning.holdout import instances_wanted, split
from app.tuning.ledger import Ledger, Plan, Row
from app.tuning.schedule import Schedule
from app.tuning.search import Brief, Findings, Pause
from app.tuning.situation import Situation

__all__ = ["Campaign", "instances_wanted"]

# The default's first runs: so many, or twice as many while none finishes, within this share of the budget.
PILOT_RUNS, PILOT_SHARE = 3, 0.15
# The space is widened to hold this many of the best configurations of earlier cases.
INHERITED = 8


class Campaign:
    def __init__(self, brief: Brief) -> None:
        require_tunable(brief.family)
        self.brief = brief
        self._split = split(brief)
        self._entered = usable(brief, [brief.serving, *brief.candidates])

    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        ledger = Ledger(self.brief, trials)
        if not self.brief.instances:
            return Pause.DONE
        if answer := ledger.carry_on():
            return answer
        if ledger.round and trials[-1].phase == "check":
            return check.carry_on(ledger, self._check_instances)
        history = History(self.brief, trials)
        if answer := self._pilot(ledger, history):
            return answer
        # The other cores are timing solves.
        with threadpool_limits(1):
            return self._plan(ledger, history)

    def findings(self, trials: Sequence[Trial]) -> Findings:
        chose = {trial.instance for trial in self.brief.earlier} if self.brief.serving else set()
        ledger, history = Ledger(self.brief, trials), History(self.brief, trials)
        outlook = None
        if ledger.latest("best") is not None:
            # Nothing is chosen here, so the estimates may learn from the check's runs too.
            with threadpool_limits(1):
                outlook = self._situation(ledger, history, history.runs).outlook
        return report.findings(ledger, history, set(self._split.held_back) - chose, outlook)

    @property
    def _check_instances(self) -> list[str]:
        return self._split.held_back or self._split.training

    def _pilot(self, ledger: Ledger, history: History) -> Trial | Pause | None:
        """Runs the default, to learn how long solves take. None once the search can begin."""
        if ledger.round and ledger.trials[-1].phase != "pilot":
            return None
        known = [
            run for run in history.runs if run.key == DEFAULT and run.phase != "check" and not run.failed
        ]
        known = [run for run in known if history.whole(run)]
        wanted = PILOT_RUNS if any(run.finished for run in known) else 2 * PILOT_RUNS
        affordable = not known or ledger.charged(ledger.round) < PILOT_SHARE * self.brief.budget
        if max(len(known), len(ledger.round)) < wanted and affordable:
            instance = self._split.training[len(ledger.trials) % len(self._split.training)]
            expected = (
                np.mean([run.seconds for run in known]) if known else history.horizon * history.rate / 4
            )
            row = Row(instance, [{}], self.brief.family.kpi.cutoff, float(expected))
            return ledger.begin(Plan("pilot", [row]))
        if any(run.finished for run in known) or (known and not ledger.running):
            return None if self._grid.dimensions else ledger.pause()
        return ledger.pause()

    def _plan(self, ledger: Ledger, history: History) -> Trial | Pause:
        grid = self._grid
        situation = self._situation(ledger, history, [run for run in history.runs if run.phase != "check"])
        so_far = report.verdict(ledger, history)
        serving = usable(
            self.brief, [so_far.configuration if so_far and so_far.verified else self.brief.serving]
        )
        schedule = Schedule(situation, [grid.point(one) for one in self._entered], len(serving))
        if plan := schedule.plan():
            return ledger.begin(plan)
        if schedule.race is None:
            return ledger.pause()
        best = schedule.race.field[0]
        # What is being served comes first, so that it keeps its place on a tie.
        checked = usable(self.brief, [*serving, grid.configuration(best)])
        lengths = [situation.seconds(grid.point(one)).mean() for one in (*checked, {})]
        others = schedule.complements if "portfolio" in ledger.begun else []
        assigned = complement.assign(situation, [best, *others], self._check_instances) if others else {}
        note = schedule.standing(best) | {
            "checked": checked,
            "assigned": assigned,
            "measure": history.measure,
        }
        return check.begin(ledger, self._check_instances, note, float(np.mean(lengths)))

    def _situation(self, ledger: Ledger, history: History, runs: list[Run]) -> Situation:
        earlier = [run for run in self._earlier if self._grid.holds(run.configuration)]
        return Situation(ledger, history, self._grid, self._split.training, runs, earlier)

    @cached_property
    def _earlier(self) -> list[Run]:
        """The family's runs from before the job, less those on held-back instances."""
        held_back = set(self._split.held_back)
        trials = [trial for trial in self.brief.earlier if trial.instance not in held_back]
        return History(self.brief, trials).runs

    @cached_property
    def _grid(self) -> Grid:
        inherited = usable(self.brief, _best_of(self._earlier)[:INHERITED])
        return Grid(self.brief.family, self.brief.instances.values(), [*self._entered, *inherited])


def _best_of(runs: Sequence[Run]) -> list[Configuration]:
    """Best first, by how much less they took than the other finished runs on the same instances."""
    by_instance: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        if run.finished:
            by_instance[run.instance].append(run)
    leads: defaultdict[str, list[float]] = defaultdict(list)
    for group in by_instance.values():
        costs = np.log([run.value + 1e-6 for run in group])
        for run, lead in zip(group, (costs.mean() - costs).tolist(), strict=True):
            leads[run.key].append(lead)
    configurations = {run.key: run.configuration for run in runs}
    return [
        configurations[key] for key in sorted(leads, key=lambda key: -sum(leads[key]) / (len(leads[key]) + 2))
    ]
