"""Checks what is being served, and any candidates, against the default again."""

from collections.abc import Sequence

from app.domain.run import Trial
from app.domain.values import digest
from app.tuning import check, report
from app.tuning.history import History, require_tunable, usable
from app.tuning.ledger import Ledger, Plan, Row
from app.tuning.search import Brief, Findings, Pause

PILOT_RUNS = 3


class Recheck:
    def __init__(self, brief: Brief) -> None:
        require_tunable(brief.family)
        self.brief = brief
        self._checked = usable(brief, [brief.serving, *brief.candidates])
        touched = {trial.instance for trial in brief.earlier}
        self._unseen = set(brief.instances) - touched
        keys = sorted(brief.instances, key=lambda key: digest([brief.seed, key]))
        enough = len(self._unseen) >= check.FEWEST_PAIRS
        self._instances = [key for key in keys if key in self._unseen or not enough]

    def ask(self, trials: Sequence[Trial]) -> Trial | Pause:
        ledger = Ledger(self.brief, trials)
        if not self._checked or not self._instances:
            return Pause.DONE
        if answer := ledger.carry_on():
            return answer
        if ledger.round and trials[-1].phase == "check":
            return check.carry_on(ledger, self._instances)
        # The default goes first, to tell how long a run takes and whether it finishes at all.
        history = History(self.brief, trials)
        if history.measure == "gap" and ledger.running:
            return Pause.WAIT
        if history.measure == "gap" and len(ledger.round) < PILOT_RUNS:
            row = Row(
                self._instances[len(trials) % len(self._instances)], [{}], self.brief.family.kpi.cutoff, 0
            )
            return ledger.begin(Plan("pilot", [row]))
        if all(run.failed for run in history.runs):
            return Pause.DONE
        note = {"checked": self._checked, "measure": history.measure}
        return check.begin(ledger, self._instances, note, ledger.clock / len(trials))

    def findings(self, trials: Sequence[Trial]) -> Findings:
        if not self._checked:
            return Findings("Only the default is being served, so there is nothing to check.")
        return report.findings(Ledger(self.brief, trials), History(self.brief, trials), self._unseen)
