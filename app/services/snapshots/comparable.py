"""Which runs compare with which: like with like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.domain.entry import Context, newest, release
from app.domain.family import Family
from app.domain.values import Configuration, canonical
from app.solvers.parameters import parameters
from app.stats.arrays import Bools, Floats, Ints

# The solvers' own default, which also serves families that have no solver.
USUAL_GAP = 1e-4


def differences(family: Family, conditions: Configuration) -> Configuration:
    """The conditions that bear on a run's cost and differ from the family's. Limits only censor."""
    if family.solver is None:
        return {name: value for name, value in conditions.items() if value != family.fixed.get(name)}
    table = parameters(family.solver)
    return {
        name: value
        for name, value in conditions.items()
        if value != table.value(family.fixed, name)
        and (name == table.threads or table.find(name, "conditions").role != "control")
    }


@dataclass(frozen=True)
class Comparable:
    """One entry for each stored context."""

    group: Ints
    """Equal where costs compare. The family's own conditions come first."""
    outdated: Bools
    """A newer solver version has been seen."""
    answer: Ints
    """Equal where optima compare, or -1 where a run's objective need not be the optimum."""
    gap: Floats
    absolute_gap: Floats

    @classmethod
    def of(cls, family: Family, contexts: Sequence[Context]) -> "Comparable":
        differing = [differences(family, context.conditions) for context in contexts]
        versions = [release(context.solver_version or "") for context in contexts]
        # Gurobi's work is counted, not clocked, so a machine's speed does not change it.
        machines = [None if family.kpi.name == "work" else context.machine for context in contexts]
        keys = list(zip(map(canonical, differing), versions, machines, strict=True))
        groups = {key: n for n, key in enumerate(sorted(dict.fromkeys(keys), key=lambda key: key[0] != "{}"))}
        current = release(newest(context.solver_version for context in contexts) or "")
        answers: dict[str, int] = {}
        tolerances = [_tolerances(family, conditions) for conditions in differing]
        return cls(
            np.array([groups[key] for key in keys], np.intp),
            np.array([bool(version) and version < current for version in versions], bool),
            np.array(
                [-1 if rest is None else answers.setdefault(rest, len(answers)) for rest, _, _ in tolerances],
                np.intp,
            ),
            np.array([gap for _, gap, _ in tolerances], float),
            np.array([gap for _, _, gap in tolerances], float),
        )


def _tolerances(family: Family, differing: Configuration) -> tuple[str | None, float, float]:
    """What else in the conditions can change the answer, then the relative and the absolute gap."""
    if family.solver is None:
        return None if family.kpi.name == "objective" else canonical(differing), USUAL_GAP, 0.0
    table, settings = parameters(family.solver), family.fixed | differing
    gap, absolute = (float(table.value(settings, name) or 0) for name in (table.gap, table.absolute_gap))
    rest = {
        name: value
        for name, value in differing.items()
        if name not in (table.gap, table.absolute_gap, table.threads)
    }
    stops_early = table.of_role(settings, "answer").keys() & {
        "OptimalityTarget",
        "BestObjStop",
        "BestBdStop",
        "objective_target",
    }
    return None if stops_early else canonical(rest), gap, absolute
