"""How a round's budget is shared among the phases, and which phase plans the next batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from app.stats.arrays import Ints
from app.tuning import ablation, complement, racing
from app.tuning.check import FEWEST_PAIRS
from app.tuning.ledger import Plan, Row
from app.tuning.proposals import propose
from app.tuning.situation import Situation

# Where each phase ends, as a share of the time before the check.
ENDS = {"search": 0.82, "ablation": 0.9, "race": 1.0, "portfolio": 0.0}
ENDS_WITH_COMPLEMENTS = {"search": 0.66, "ablation": 0.7, "race": 0.75, "portfolio": 1.0}
ENDS_WITH_KINDS = {"search": 0.76, "ablation": 0.0, "race": 0.0, "portfolio": 1.0}
# With time for fewer runs than this, the surrogate alone prunes and picks: a race would be too short to tell.
FEW_RUNS = 150
ENDS_WITH_FEW_RUNS = {"search": 1.0, "ablation": 0.0, "race": 1.0, "portfolio": 0.0}
# Complements are sought from this share on, or from half of it once the best has stopped improving.
COMPLEMENT_FROM, STALLED = 0.45, 0.03
# The shares for finding out whether there are any, and for improving those that are found.
PROBE, PURSUIT = 0.04, 0.3
# In a family of distinct kinds, this share of the search goes to the kinds' own configurations from the start.
BY_KIND = 0.8
# The most that racing the entered configurations may take.
ENTERED = 0.25
# The check's least, usual largest and utmost shares of the round.
CHECK_LEAST, CHECK_USUAL, CHECK_MOST = 0.1, 0.25, 0.5
# The pairs that it makes room for even when a large gain could be shown with fewer.
CHECK_PAIRS = 12
# A gain below this is gauged once, from this share on and with at most this share.
CLEAR_GAIN, GAUGE_FROM, GAUGE = 0.5, 0.6, 0.05


@dataclass
class Schedule:
    situation: Situation
    entered: Sequence[Ints]
    """What users entered, and what is being served."""
    rivals: int
    """How many configurations the check will hold besides the winner and the default."""
    note: dict[str, Any] = field(default_factory=dict)

    def plan(self) -> Plan | None:
        """None once it is time for the check."""
        ledger = self.situation.ledger
        for phase, rows, end in self._offers():
            if rows := ledger.within(rows, self._start + end * self._length):
                return Plan(phase, rows, self.note | self.standing(self._leader(phase)))
        return None

    @cached_property
    def race(self) -> racing.Race | None:
        return racing.final(self.situation, self.entered)

    def standing(self, best: Ints) -> dict[str, Any]:
        """What the findings report of the search so far, and what the next fit starts from."""
        situation = self.situation
        return {
            "best": situation.grid.configuration(best),
            "clock": round(situation.ledger.clock, 3),
            "hyperparameters": situation.surrogate.hyperparameters,
        }

    def _leader(self, phase: str) -> Ints:
        if phase in ("race", "portfolio") and self.race:
            return self.race.field[0]
        return ablation.prune(self.situation.outlook, self.situation.best)

    def _offers(self) -> Iterator[tuple[str, list[Row], float]]:
        """Each phase that is not yet over, with its next batch and the share at which it ends."""
        situation = self.situation
        begun = situation.ledger.begun
        if self.entered and begun <= {"pilot"}:
            yield "candidates", self._opening(), np.inf
        phases = list(ENDS)
        reached = max((position for position, phase in enumerate(phases) if phase in begun), default=0)
        for phase in phases[reached:]:
            end = self._ends[phase]
            if self._progress >= end:
                continue
            if phase == "search":
                yield *self._search(), end
            elif phase == "ablation":
                yield phase, ablation.ablate(situation), end
            elif self.race and phase == "race":
                self.note["field"] = situation.configurations(self.race.field)
                yield phase, self.race.rows(), end
            elif self.race:
                # The table is of use only if its first column is what is then checked.
                self.note["field"] = situation.configurations(self.race.field[:1])
                yield phase, complement.table(situation, [self.race.field[0], *self.complements]), end

    def _opening(self) -> list[Row]:
        """Each entered configuration is run at least once, however many there are."""
        first, *more = racing.open_with(self.situation, self.entered)
        return [first, *self.situation.ledger.within(more, self._start + ENTERED * self._length)]

    def _search(self) -> tuple[str, list[Row]]:
        situation = self.situation
        left = 1 - self._progress / self._ends["search"]
        if rows := self._gauge():
            return "gauge", rows
        if self._parts and (rows := self._search_parts(left)):
            return "complement", rows
        return "search", propose(situation, situation.outlook, situation.best, left)

    def _gauge(self) -> list[Row]:
        """The search hardly runs the default, so a modest gain is measured before the check is sized by it."""
        situation, ledger = self.situation, self.situation.ledger
        done = self._progress < GAUGE_FROM or "gauge" in ledger.begun
        if done or situation.mixed or not situation.best.any() or self._gain > CLEAR_GAIN:
            return []
        return ledger.within(racing.gauge(situation, CHECK_PAIRS), ledger.clock + GAUGE * self._length)

    def _search_parts(self, left: float) -> list[Row]:
        situation, ledger = self.situation, self.situation.ledger
        spent = ledger.charged(trial for trial in ledger.round if trial.phase == "complement")
        if situation.mixed:
            due = spent <= BY_KIND * self._progress * self._length
            return complement.search_kind(situation, self._parts, left) if due else []
        allowed = (PURSUIT if self.complements else PROBE) * self._length - spent
        rows = complement.search(situation, self._parts) if allowed > 0 else []
        return ledger.within(rows, ledger.clock + allowed)

    @cached_property
    def _ends(self) -> dict[str, float]:
        if self.complements:
            return ENDS_WITH_KINDS if self.situation.mixed else ENDS_WITH_COMPLEMENTS
        few = self._length < FEW_RUNS * self.situation.seconds(self.situation.best).mean()
        return ENDS_WITH_FEW_RUNS if few else ENDS

    @cached_property
    def _parts(self) -> list[complement.Part]:
        if self.situation.mixed:
            return complement.parts(self.situation)
        due = self._progress >= COMPLEMENT_FROM or (self._progress >= COMPLEMENT_FROM / 2 and self._stalled())
        return complement.parts(self.situation) if due and len(self.situation.runs) >= 60 else []

    @cached_property
    def complements(self) -> list[Ints]:
        situation = self.situation
        if "portfolio" in situation.ledger.begun:
            return [situation.grid.point(one) for one in situation.ledger.latest("complements")]
        found = complement.complements(situation, self._parts)
        self.note["complements"] = situation.configurations(found)
        return found

    def _stalled(self) -> bool:
        """Whether the best is hardly better than it was halfway here."""
        situation, ledger = self.situation, self.situation.ledger
        notes = (ledger.trials[head].note for head in reversed(ledger.heads))
        then = next((note["best"] for note in notes if note.get("clock", np.inf) < ledger.clock / 2), None)
        return (
            then is not None
            and situation.outlook.saving(situation.best, situation.grid.point(then)) < STALLED
        )

    @cached_property
    def _gain(self) -> float:
        return self.situation.outlook.saving(self.situation.best, self.situation.grid.default)

    @cached_property
    def _start(self) -> float:
        ledger = self.situation.ledger
        return ledger.charged(ledger.trials[: ledger.start])

    @property
    def _progress(self) -> float:
        return (self.situation.ledger.clock - self._start) / self._length

    @cached_property
    def _length(self) -> float:
        """The round less the check, which is the longer the smaller the gain that it has to show."""
        situation = self.situation
        whole, default = max(situation.ledger.brief.budget - self._start, 1e-9), situation.grid.default
        lengths = [
            max(situation.seconds(point).mean(), situation.ledger.least)
            for point in (default, situation.best)
        ]
        pair = (lengths[0] + (1 + self.rivals) * lengths[1]) / whole
        if FEWEST_PAIRS * pair > 1.5 * CHECK_MOST:
            return whole
        # The search overrates its best, and a check needs about three standard errors to be sure of passing.
        gain, weights = max(0.8 * self._gain, 0.02), situation.seconds(default)
        # Where a few instances make most of the total, it takes more pairs to know that total.
        variance = 2 * situation.surrogate.noise * np.mean(weights**2) / np.mean(weights) ** 2
        pairs = variance * (3.3 * (1 - gain) / gain) ** 2
        share = max(CHECK_LEAST, min(pairs * pair, CHECK_USUAL), min(CHECK_PAIRS * pair, CHECK_MOST))
        return float(whole * (1 - share))
