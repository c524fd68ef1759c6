"""A job's budget and its current plan, both read from its trials.

Runs are planned in batches. A batch travels in the note of its first trial, so whichever worker asks next
hands out the rest without fitting anything.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from app.domain.run import Trial
from app.domain.values import Configuration, digest
from app.tuning.search import Brief, Pause

# No run may take more than this share of the budget, and all together no more than this multiple of it.
LONGEST, CEILING = 0.1, 1.04
# Each run counts as at least this share of the budget, within these limits in seconds, so that solves that
# take no time do not become millions of cases.
LEAST_SHARE, LEAST_SECONDS = 1 / 3000, (0.003, 0.05)
RECENT = 150


@dataclass(frozen=True)
class Row:
    """Runs that share an instance and a fresh seed."""

    instance: str
    configurations: Sequence[Configuration]
    cap: float | None
    expected: float
    """Solver seconds for each run."""


@dataclass(frozen=True)
class Plan:
    phase: str
    rows: Sequence[Row]
    note: dict[str, Any] = field(default_factory=dict)


class Ledger:
    def __init__(self, brief: Brief, trials: Sequence[Trial]) -> None:
        self.brief, self.trials = brief, trials
        self.least = median([LEAST_SHARE * brief.budget, *LEAST_SECONDS])
        self.running = [trial for trial in trials if trial.outcome is None]
        self.heads = [position for position, trial in enumerate(trials) if "plan" in trial.note]
        this_round = [head for head in self.heads if trials[head].note["budget"] == brief.budget]
        self.start = this_round[0] if this_round else len(trials)
        """Where this round began: each extension of the budget starts another."""

    def charged(self, trials: Iterable[Trial]) -> float:
        """What these trials take from the budget, with running ones at their expected length."""
        lengths = (trial.outcome.seconds if trial.outcome else trial.note["expected"] for trial in trials)
        return sum(length if length > self.least else self.least for length in lengths)

    @cached_property
    def clock(self) -> float:
        return self.charged(self.trials)

    @property
    def round(self) -> Sequence[Trial]:
        return self.trials[self.start :]

    @cached_property
    def begun(self) -> set[str]:
        """The phases that have had a trial in this round."""
        return {trial.phase for trial in self.round}

    def latest(self, name: str, default: Any = None) -> Any:
        """What the latest plan to note anything under this name noted."""
        notes = (self.trials[head].note for head in reversed(self.heads))
        return next((note[name] for note in notes if name in note), default)

    def within(self, rows: Iterable[Row], until: float) -> list[Row]:
        """The first rows, as far as brings the clock nearest to `until`."""
        kept, clock = [], self.clock
        for row in rows:
            length = max(row.expected, self.least) * len(row.configurations)
            if clock + length / 2 > until:
                break
            kept.append(row)
            clock += length
        return kept

    def pause(self) -> Pause:
        return Pause.WAIT if self.running else Pause.DONE

    def carry_on(self) -> Trial | Pause | None:
        """The next run of the current plan, or None if it has all been handed out."""
        if not self.round:
            return None
        head, *since = self.trials[self.heads[-1] :]
        started = {trial.note["step"] for trial in since}
        steps = (step for step in head.note["plan"] if step["step"] not in started)
        return None if (step := next(steps, None)) is None else self._trial(head.phase, step, {})

    def begin(self, plan: Plan) -> Trial | Pause:
        """The first run of a new plan."""
        # A later job with the same seed has more cases before it, and so gets other seeds.
        base = int(digest([self.brief.seed, len(self.brief.earlier)]), 16) % 10**9 + len(self.trials)
        runs = [
            {"instance": row.instance, "configuration": configuration, "seed": base + number}
            | {"cap": row.cap, "expected": row.expected}
            for number, row in enumerate(plan.rows)
            for configuration in row.configurations
        ]
        first, *rest = (run | {"step": step} for step, run in enumerate(runs))
        return self._trial(plan.phase, first, plan.note | {"budget": self.brief.budget, "plan": rest})

    def _trial(self, phase: str, step: dict[str, Any], note: dict[str, Any]) -> Trial | Pause:
        room = CEILING * self.brief.budget - self.clock - self._margin()
        longest = LONGEST * self.brief.budget
        if room < min(longest, (3 if self.running else 1) * step["expected"]) or room <= 0:
            return self.pause()
        seconds = min(longest, room)
        note = note | {"step": step["step"], "expected": min(step["expected"], seconds)}
        return Trial(step["instance"], step["configuration"], step["seed"], step["cap"], seconds, phase, note)

    def _margin(self) -> float:
        """How much longer than expected the running trials may take together, to judge by the latest runs."""
        utmost = sum(trial.seconds - trial.note["expected"] for trial in self.running)
        lengths = [trial.outcome.seconds for trial in self.trials[-RECENT:] if trial.outcome]
        return min(utmost, 1.5 * len(self.running) ** 0.5 * max(lengths, default=0))
