"""The last check: configurations beside the default, on fresh seeds and with no adaptive cap.

Its runs are never used to choose, so the gain that they show is not the luck of a winner.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from app.domain.gain import Gain
from app.domain.run import Trial
from app.domain.values import Configuration, canonical
from app.stats.arrays import Floats
from app.stats.intervals import paired_gain
from app.tuning.history import DEFAULT, NEARLY, History, Measure, Run
from app.tuning.ledger import Ledger, Plan, Row
from app.tuning.search import Pause

FEWEST_PAIRS = 4
# A smaller gain is not worth a change of settings, however sure.
LEAST_GAIN = 0.02
# The check ends a little short of the budget, so that its last runs have room to finish.
END = 0.985


def begin(ledger: Ledger, instances: Sequence[str], note: dict[str, Any], expected: float) -> Trial | Pause:
    """The first row. The note fixes what is `checked`, by which `measure`, and any portfolio's `assigned` choices."""
    return _row(ledger, instances, note, expected)


def carry_on(ledger: Ledger, instances: Sequence[str]) -> Trial | Pause:
    made = [trial for trial in ledger.round if trial.phase == "check"]
    return _row(ledger, instances, {}, ledger.charged(made) / len(made))


def _row(ledger: Ledger, instances: Sequence[str], note: dict[str, Any], expected: float) -> Trial | Pause:
    checked, assigned = (note.get(name, ledger.latest(name, {})) for name in ("checked", "assigned"))
    instance = instances[sum(ledger.trials[head].phase == "check" for head in ledger.heads) % len(instances)]
    if (own := assigned.get(instance)) and own not in checked:
        checked = [*checked, own]
    # The default goes last: if the budget cuts a run short, it should be the one that lowers the gain.
    row = Row(instance, [*checked, {}], ledger.brief.family.kpi.cutoff, expected)
    # The runs that are still going at any moment tend to be the long ones.
    rows = ledger.within([row], END * ledger.brief.budget - ledger.charged(ledger.running) / 2)
    return ledger.begin(Plan("check", rows, note)) if rows else ledger.pause()


@dataclass(frozen=True)
class Comparison:
    """One configuration's runs in the check, each paired with the default's on that instance and seed."""

    configuration: Configuration
    pairs: list[tuple[Run, Run]]
    history: History
    measure: Measure
    level: float

    @property
    def instances(self) -> list[str]:
        return list(dict.fromkeys(default.instance for default, _ in self.pairs))

    @property
    def costs(self) -> Floats:
        """By pair: the default's, then the configuration's."""
        return np.array([self._costs(*pair) for pair in self.pairs]).reshape(-1, 2)

    @property
    def gain(self) -> Gain | None:
        return self._gain(self.costs)

    @property
    def verified(self) -> bool:
        """Better by more than luck, and no worse once runs that reach the cutoff take their penalty."""
        gain, kpi = self.gain, self.history.family.kpi
        if gain is None or gain.low <= 0 or gain.mean < LEAST_GAIN:
            return False
        if any(tuned.failed and not default.failed for default, tuned in self.pairs):
            return False
        if self.measure == "gap":
            return self.at_cutoff
        stopped = np.array(
            [[not run.finished and self.history.whole(run) for run in pair] for pair in self.pairs]
        )
        default, tuned = (self.costs * np.where(stopped, kpi.penalty, 1)).sum(axis=0)
        return bool(tuned < default)

    @property
    def at_cutoff(self) -> bool:
        """Whether runs could go as far as the family's cutoff."""
        cutoff = self.history.family.kpi.cutoff
        return cutoff is not None and self.history.horizon >= NEARLY * cutoff

    def report(self, spent: float) -> dict[str, Any]:
        seconds = np.array([[run.seconds for run in pair] for pair in self.pairs])
        saved = float(np.subtract(*seconds.mean(axis=0)))
        means = self._by_instance(self.costs)
        gains = {"gain": self.gain, "seconds_gain": self._gain(seconds)}
        return {
            "configuration": self.configuration,
            "measure": self.measure,
            "instances": len(means),
            "runs": 2 * len(self.pairs),
            **{name: asdict(gain) for name, gain in gains.items() if gain},
            "worst_slowdown": float(((means[:, 1] + 1e-9) / (means[:, 0] + 1e-9)).max()),
            **({"payback_solves": int(np.ceil(spent / saved))} if saved > 0 and self.verified else {}),
            "unfinished": {
                "default": sum(not default.finished for default, _ in self.pairs),
                "tuned": sum(not tuned.finished for _, tuned in self.pairs),
            },
            "pairs": [
                {"instance": instance, "default": default, "tuned": tuned}
                for instance, (default, tuned) in zip(self.instances, means.tolist(), strict=True)
            ],
        }

    def _costs(self, default: Run, tuned: Run) -> tuple[float, float]:
        """Whatever a stopped run leaves unknown is counted against the configuration."""
        if self.measure == "gap":
            return self.history.gap_cost(default), self.history.gap_cost(tuned)
        if tuned.finished:
            return default.value, tuned.value
        if not default.finished:
            return default.value, default.value
        bound = tuned.value if self.history.whole(tuned) else 2 * tuned.value
        return default.value, max(bound, default.value)

    def _by_instance(self, costs: Floats) -> Floats:
        names = np.array([default.instance for default, _ in self.pairs])
        return np.array([costs[names == instance].mean(axis=0) for instance in self.instances])

    def _gain(self, costs: Floats) -> Gain | None:
        """The interval is over instances. Where they are too few it is over seeds, and holds for them alone."""
        if len(costs) < FEWEST_PAIRS:
            return None
        units = self._by_instance(costs) if len(self.instances) >= FEWEST_PAIRS else costs
        return paired_gain(units[:, 0], units[:, 1], self.level)


def compare(history: History, configurations: Sequence[Configuration], measure: Measure) -> list[Comparison]:
    """Over all the job's checks so far. The intervals are widened so that together they hold at 95%."""
    rows, comparisons = _rows(history, measure), []
    for configuration in configurations:
        key = canonical(configuration)
        if pairs := [(row[DEFAULT], row[key]) for row in rows if key in row]:
            comparisons.append(
                Comparison(configuration, pairs, history, measure, 1 - 0.05 / len(configurations))
            )
    return comparisons


def compare_assigned(history: History, assigned: Mapping[str, Configuration], measure: Measure) -> Comparison:
    """Each instance under the configuration that was chosen for it before the check."""
    keys = {instance: canonical(configuration) for instance, configuration in assigned.items()}
    pairs = [(row[DEFAULT], row.get(keys.get(row[DEFAULT].instance, ""))) for row in _rows(history, measure)]
    return Comparison({}, [(default, own) for default, own in pairs if own], history, measure, 0.95)


def _rows(history: History, measure: Measure) -> list[dict[str, Run]]:
    """The runs on each instance and seed where the default ran, by configuration."""
    rows: defaultdict[tuple[str, int], dict[str, Run]] = defaultdict(dict)
    for run in history.runs:
        if run.phase == "check" and (measure == "kpi" or run.failed or history.whole(run)):
            rows[run.instance, run.seed][run.key] = run
    return [row for row in rows.values() if DEFAULT in row and not row[DEFAULT].failed]


def winner(comparisons: Sequence[Comparison]) -> Comparison | None:
    """The verified configuration that cost least on the rows they all ran, or else the nearest miss."""
    field = [comparison for comparison in comparisons if comparison.verified] or comparisons
    costs = [
        {default.seed: cost for (default, _), cost in zip(one.pairs, one.costs[:, 1], strict=True)}
        for one in field
    ]
    totals = [
        sum(cost for seed, cost in own.items() if all(seed in other for other in costs)) for own in costs
    ]
    return field[int(np.argmin(totals))] if field else None
