"""Case bases by tuning budget and size, and each method on held-out instances."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from app.domain.values import canonical
from app.families.assembly import DESIGN_POINTS
from app.selectors import hydra, nearest_portfolio, selector
from app.selectors.contract import Chooser
from app.selectors.evidence import Evidence
from app.selectors.portfolio import by_prevalence, grow
from app.stats.arrays import Floats, Ints
from app.studies.assembly.lab import Lab
from app.studies.journal import Progress

METHODS = ("nearest", "hydra", "nearest-portfolio", "auto", "auto-filled")
METRICS = {"par": "PAR-10", "cpu": "CPU time", "timeouts": "timed-out runs"}


class CaseBase:
    """The default and the finalists of every instance, for one tuning budget."""

    def __init__(self, lab: Lab, budget: float, progress: Progress) -> None:
        self.lab, self.budget = lab, budget
        tuned = []
        for instance in range(lab.preset.instances):
            tuned.append([{}, *lab.finalists(instance, budget)])
            for configuration in tuned[-1]:
                lab.runs(instance, configuration)
            progress(f"Tuning for {budget:g} s", instance + 1, lab.preset.instances)
        spelt = {canonical(configuration): configuration for own in tuned for configuration in own}
        number = {spelling: place for place, spelling in enumerate(sorted(spelt))}
        self.configurations = [spelt[spelling] for spelling in number]
        self.default = number["{}"]
        self.tuned = [sorted({number[canonical(configuration)] for configuration in own}) for own in tuned]

    def evidence(self, instances: Ints, members: Sequence[int] = (), *, own: bool = False) -> Evidence:
        """The runs of a portfolio's members on all these instances and, with `own`, each instance's own cases."""
        runs = [
            (row, configuration, run.cost, run.timed_out)
            for row, instance in enumerate(instances.tolist())
            for configuration in dict.fromkeys([*members, *(self.tuned[instance] if own else ())])
            for run in self.lab.runs(instance, self.configurations[configuration])
        ]
        row, configuration, cost, timed_out = map(np.array, zip(*runs, strict=True))
        return Evidence(
            kpi=self.lab.family.kpi,
            configurations=len(self.configurations),
            default=self.default,
            features=self.lab.features[instances],
            instance=instances,
            context=np.zeros(len(instances), np.intp),
            row=row,
            configuration=configuration,
            cost=cost,
            censored=np.zeros(len(row), bool),
            penalised=timed_out,
            weight=np.ones(len(row)),
            categorical=np.zeros(self.lab.features.shape[1], bool),
            scaled=False,
        )

    def measured(self, instances: Iterable[int], chosen: Iterable[int], held_out: bool) -> Floats:
        """By instance: the means of PAR-10 and CPU time over the seeds, and the number of timed-out runs."""
        runs = [
            [astuple(run) for run in self.lab.runs(int(instance), self.configurations[choice], held_out)]
            for instance, choice in zip(instances, chosen, strict=True)
        ]
        return np.mean(runs, axis=1) * [1, 1, self.lab.preset.seeds]


def replications(bases: list[CaseBase], seed: int, progress: Progress) -> pd.DataFrame:
    """A line for each budget, size, replication and method. All of one replication share their split."""
    preset, lines = bases[0].lab.preset, []
    steps = list(product(range(preset.replications), bases, preset.sizes))
    for done, (replication, base, size) in enumerate(steps, 1):
        held_out, pool = split(preset.instances, preset.held_out, np.random.default_rng([seed, replication]))
        where = {"budget": base.budget, "size": size, "replication": replication}
        lines += [where | line for line in _compared(base, pool[:size], held_out, seed + replication)]
        progress("Comparing methods", done, len(steps))
    return pd.DataFrame(lines)


def split(instances: int, held_out: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Whole designs to hold out, and the other instances in random order."""
    designs = np.arange(instances) // min(DESIGN_POINTS, held_out)
    order = np.argsort(rng.permutation(designs[-1] + 1)[designs], kind="stable")
    return order[:held_out], rng.permutation(order[held_out:])


def _compared(base: CaseBase, training: Ints, held_out: Ints, seed: int) -> Iterator[dict[str, Any]]:
    choosers, members = _fitted(base, training, seed)
    default = base.measured(held_out, [base.default] * len(held_out), held_out=True).mean(axis=0)
    for method, chooser in zip(METHODS, choosers, strict=True):
        choices = chooser.choose(base.lab.features[held_out])
        chosen = [base.default if c.configuration is None else c.configuration for c in choices]
        own = base.measured(held_out, chosen, held_out=True).mean(axis=0)
        yield {
            "method": method,
            "portfolio": frozenset(members),
            **dict(zip(METRICS, own, strict=True)),
            **{f"default {metric}": value for metric, value in zip(METRICS, default, strict=True)},
        }


def _fitted(base: CaseBase, training: Ints, seed: int) -> tuple[list[Chooser], list[int]]:
    """As in the paper, each candidate for the portfolio is run on every training instance."""
    cases = base.evidence(training, own=True)
    members = grow(
        by_prevalence(cases) or [base.default],
        lambda candidate: base.evidence(training, [candidate]).cells.cost,
        base.lab.preset.members,
    )
    complete = base.evidence(training, members)
    choosers = [
        selector("nearest")(cases, seed),
        hydra.pairwise_forests(complete, members, seed),
        nearest_portfolio.among(complete, members),
        selector("auto")(cases, seed),
        selector("auto")(base.evidence(training, members, own=True), seed),
    ]
    return choosers, members
