"""All that is known when a batch is planned: the runs so far, and the surrogate fitted to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from app.domain.values import Configuration
from app.stats.arrays import Floats, Ints
from app.tuning.grid import Grid
from app.tuning.history import DEFAULT, History, Run
from app.tuning.ledger import Ledger, Row
from app.tuning.observations import observe
from app.tuning.outlook import Outlook
from app.tuning.surrogate import Surrogate

# The search starts on a few instances, whose hardness it soon knows, and adds one every so many runs.
FIRST_INSTANCES, RUNS_PER_INSTANCE = 5, 16
# No instance counts for more than this many typical ones, lest one that never finishes drown the rest.
HEAVIEST = 8
# With time for fewer of the default's runs than this, distinct kinds of instance still do better tuned as one.
RUNS_FOR_KINDS = 100
SMALLEST_CAP = 0.005


class Situation:
    def __init__(
        self,
        ledger: Ledger,
        history: History,
        grid: Grid,
        training: list[str],
        own: list[Run],
        earlier: list[Run],
    ) -> None:
        """It learns from the job's `own` runs and from the family's `earlier` ones."""
        brief = ledger.brief
        self.ledger, self.history, self.grid = ledger, history, grid
        self.rng = np.random.default_rng([brief.seed, len(ledger.trials)])
        self.on_gap = history.measure == "gap"
        working = {run.instance for run in own if not run.failed}
        failures = Counter(run.instance for run in own if run.instance not in working)
        self.training = [key for key in training if failures[key] < 3]
        self.runs = [run for run in own if run.instance in working]
        # Earlier runs may be from another machine, so their instances get a hardness of their own.
        before = [replace(run, instance=f" {run.instance}") for run in earlier]
        features = brief.instances | {f" {key}": values for key, values in brief.instances.items()}
        runs = [*before, *self.runs]
        if self.on_gap:
            runs = [run for run in runs if run.failed or history.whole(run)] or runs
        seen = observe(history, runs, grid, self.training, features)
        defaults = [run.seconds for run in runs if run.key == DEFAULT][:FIRST_INSTANCES]
        if brief.budget * len(defaults) < RUNS_FOR_KINDS * sum(defaults):
            seen = replace(seen, kind=np.zeros_like(seen.kind))
        self.surrogate = Surrogate(grid, seen, ledger.latest("hyperparameters", {}))

        self.mixed = bool(seen.kind.any())
        """Whether the instances are of several distinct kinds, and there is time to tune each."""

        hardness = np.exp(self.surrogate.mean(grid.default[None])[0, : len(self.training)])
        barred = [
            banned for banned in (*brief.banned, *history.dropped.values()) if banned and grid.holds(banned)
        ]
        self.outlook = Outlook(
            self.surrogate,
            np.minimum(1, HEAVIEST * np.median(hardness) / hardness),
            frozenset(grid.point(configuration).tobytes() for configuration in barred),
        )
        self._predictions: dict[bytes, tuple[Floats, Floats]] = {}

    @cached_property
    def best(self) -> Ints:
        return self.outlook.best(self.grid.point(self.ledger.latest("best", {})))

    @cached_property
    def batch(self) -> int:
        """Runs to plan at once: few while each teaches much, more for many workers or very short solves."""
        brief_solves = min(len(self.runs) / 3, 4 / self.seconds(self.best).mean(), 200)
        return int(max(4, min(len(self.runs) / 10, 40), brief_solves, 2 * len(self.ledger.running)))

    def draw(self, count: int, focus: Floats, thrift: float) -> list[int]:
        """Training instances to run. With a thrift of 1, cheap and dear ones get about equal time."""
        size = self.seconds(self.best) / self.seconds(self.best).mean()
        # An instance that takes no time under any configuration teaches nothing.
        odds = focus * size / (size + 0.05) / (size + 0.25) ** thrift
        odds[FIRST_INSTANCES + len(self.runs) // RUNS_PER_INSTANCE :] = 0
        # Systematic sampling: each instance gets its share of every batch.
        marks = (np.arange(count) + self.rng.random()) / count
        return self.rng.permutation(np.searchsorted(np.cumsum(odds), marks * odds.sum())).tolist()

    def seconds(self, point: Ints) -> Floats:
        """The mean length of the point's run on each training instance."""
        history = self.history
        mean = np.inf if self.on_gap else self._predicted(point)[0] * np.exp(self.surrogate.noise / 2)
        return np.minimum(mean, np.full(len(self.training), history.horizon)) * history.rate

    def row(self, instance: int, points: Sequence[Ints] | Ints, rival: Ints, slack: float) -> Row:
        """Adaptive capping: the runs stop at `slack` times what the rival is expected to need."""
        typical, doubt = (values[instance] for values in self._predicted(rival))
        cap: float | None = max(float(slack * typical * np.exp(doubt / 2)), SMALLEST_CAP)
        expected = float(self.seconds(rival)[instance])
        if self.on_gap or (cap and cap >= self.history.horizon):
            cap = self.history.family.kpi.cutoff
        return Row(self.training[instance], self.configurations(points), cap, expected)

    def configurations(self, points: Sequence[Ints] | Ints) -> list[Configuration]:
        """Without repeats, and without those that may not be run."""
        distinct = {point.tobytes(): point for point in points}
        return [
            self.grid.configuration(point)
            for key, point in distinct.items()
            if key not in self.outlook.barred
        ]

    def _predicted(self, point: Ints) -> tuple[Floats, Floats]:
        key = point.tobytes()
        if key not in self._predictions:
            self._predictions[key] = self.outlook.costs(point[None])[0], self.surrogate.deviation(point)
        return self._predictions[key]
