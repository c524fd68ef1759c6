"""From stored cases to the evidence that selectors learn from."""

from collections.abc import Collection

import numpy as np

from app.domain.case import Status
from app.selectors.evidence import Evidence
from app.services.snapshots.comparable import Comparable
from app.services.snapshots.table import Cases, CaseTable
from app.stats.arrays import Bools
from app.stats.costs import penalised
from app.stats.optima import disagreeing
from app.storage.changes import STATUSES

# The weight of a run under an older solver version, or from before results fell short.
OLD_WEIGHT = 0.25


def having(cases: Cases, *statuses: Status) -> Bools:
    return np.array([status in statuses for status in STATUSES])[cases["status"]]


def _no_solution_though_solved(cases: Cases, model: np.ndarray) -> Bools:
    """The runs that found a model infeasible or unbounded although another solved it."""
    denied = having(cases, Status.INFEASIBLE, Status.UNBOUNDED)
    return denied & np.isin(model, model[having(cases, Status.SOLVED)]) if denied.any() else denied


def disputed(table: CaseTable, comparable: Comparable, cases: Cases) -> Cases:
    """The runs whose answer the other runs of the same model contradict. `cases` holds whole instances."""
    cases = cases[table.identified[cases["instance"]] & (comparable.answer[cases["context"]] >= 0)]
    context, default = cases["context"], table.record.family.default
    trusted = None if default is None else table.catalogue.number(default)
    model = cases["instance"] * np.intp(len(table.contexts)) + comparable.answer[context]
    wrong = _no_solution_though_solved(cases, model) & (cases["configuration"] != trusted)
    solved = having(cases, Status.SOLVED) & ~np.isnan(cases["objective"])
    gaps = comparable.gap[context[solved]], comparable.absolute_gap[context[solved]]
    wrong[solved] = disagreeing(
        model[solved], cases["configuration"][solved], cases["objective"][solved], *gaps, trusted
    )
    return cases[wrong]


def evidence(
    table: CaseTable, comparable: Comparable, cases: Cases, excluded: Collection[int], old_before: float = 0.0
) -> Evidence:
    """The evidence in these cases, without the excluded configurations. Its instances are table positions."""
    family, catalogue, verified = table.record.family, table.catalogue, table.record.standing.verified
    finished = having(cases, *(status for status in Status if status.finished))
    useless = having(cases, Status.INTERRUPTED) | (finished & np.isnan(cases["value"]))
    useless |= _no_solution_though_solved(cases, cases["instance"]) | np.isin(
        cases["configuration"], list(excluded)
    )
    cases, finished = cases[~useless], finished[~useless]

    # A capped run that reports no figure ran to its own limit, or else to the family's.
    limit = np.where(np.isnan(cases["cutoff"]), family.kpi.cutoff or np.nan, cases["cutoff"])
    value = np.where(np.isnan(cases["value"]), limit, cases["value"])
    cost, censored, penalty = penalised(family.kpi, value, finished, having(cases, Status.TIMEOUT))
    groups = np.intp(max(len(table.contexts), 1))
    rows, row = np.unique(
        cases["instance"] * groups + comparable.group[cases["context"]], return_inverse=True
    )
    instance, context = np.divmod(rows, groups)
    old = comparable.outdated[cases["context"]] | (cases["created"] < old_before)
    serving = verified and catalogue.number(verified.configuration) not in excluded
    return Evidence(
        kpi=family.kpi,
        configurations=len(catalogue.spellings),
        default=None if family.default is None else catalogue.rank(family.default),
        features=table.features(instance),
        instance=instance,
        context=context,
        row=row,
        configuration=catalogue.ranks[cases["configuration"]],
        cost=cost,
        censored=censored,
        penalised=penalty,
        weight=np.where(old, OLD_WEIGHT, 1.0),
        categorical=table.encoder.categorical,
        scaled=table.scaled,
        verified=catalogue.rank(verified.configuration) if verified and serving else None,
    )
