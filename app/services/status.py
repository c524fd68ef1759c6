"""How a family stands, and what to do about it next."""

import shlex
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.domain.entry import release
from app.domain.family import Kpi, SolverName
from app.domain.standing import Verified
from app.domain.values import Configuration
from app.families import Absent
from app.services.base import Base
from app.services.snapshots.view import View
from app.storage import families

State = Literal["empty", "learning", "verified", "pinned", "changed"]


@dataclass(frozen=True)
class SetAside:
    configuration: Configuration
    reason: str


@dataclass(frozen=True)
class FamilyStatus:
    name: str
    problem: str
    features: tuple[str, ...]
    solver: SolverName | None
    default: Configuration | None
    fixed: Configuration
    kpi: Kpi
    explore: float
    options: dict
    cases: int
    instances: int
    version: int
    solver_version: str | None
    status: State
    warnings: list[str]
    """What has changed since the evidence was gathered."""
    next_step: str
    verified: Verified | None
    pinned: Configuration | None
    banned: list[Configuration]
    candidates: list[Configuration]
    set_aside: list[SetAside]


def names(base: Base) -> list[str]:
    with base.database.read() as connection:
        return sorted(families.versions(connection))


def every(base: Base) -> list[FamilyStatus]:
    return [of(base, name) for name in names(base)]


def of(base: Base, name: str) -> FamilyStatus:
    view = base.snapshot(name).refresh()
    record = view.table.record
    family, standing, warnings = record.family, record.standing, _changes(view)
    state: State = "verified" if standing.verified else "learning" if record.cases else "empty"
    state = "changed" if warnings else "pinned" if standing.pinned is not None else state
    return FamilyStatus(
        **vars(family),
        **vars(standing),
        cases=record.cases,
        instances=record.instances,
        version=record.version,
        solver_version=record.solver_version,
        status=state,
        warnings=warnings,
        next_step=_next_step(view, state),
        set_aside=_set_aside(view),
    )


def _changes(view: View) -> list[str]:
    record, lesson, changes = view.table.record, view.lesson, []
    verified, current = record.standing.verified, record.solver_version
    if (
        verified
        and verified.solver_version
        and current
        and release(verified.solver_version) != release(current)
    ):
        changes.append(
            f"The settings were verified on version {verified.solver_version}, and {current} has appeared."
        )
    elif (
        not verified
        and lesson.comparable.outdated.any()
        and lesson.comparable.outdated[view.table.cases["context"]].mean() >= 0.5
    ):
        changes.append(f"Most cases are from before solver version {current}, and count for less.")
    if short := lesson.shortfall:
        changes.append(
            f"The last {short.runs} production runs were {short.times:.1f} times worse than expected, so older "
            "cases count for less."
        )
    return changes


def _next_step(view: View, state: State) -> str:
    family = view.table.record.family
    name = shlex.quote(family.name)
    tune = f"tunebase tune --family {name}"
    if isinstance(view.problem, Absent):
        return view.problem.error().message
    if state == "pinned":
        return f"Unpin to let the cases decide: tunebase family set {name} --unpin"
    if family.solver is None or family.problem == "features":
        if state == "empty":
            return f"Post results to /cases, or import them: tunebase import --family {name} FILE"
        return 'Keep posting results, and ask with "explore": true to try what lacks evidence.'
    if state == "changed":
        return f"Check the portfolio again: {tune} --method recheck"
    if state == "verified":
        return "Use the recommendations, and post each result so that any change shows."
    return f"Run a campaign: {tune} --budget 900{' FILE...' if family.problem == 'models' else ''}"


def _set_aside(view: View) -> list[SetAside]:
    table, found = view.table, []
    numbers, firsts, counts = np.unique(view.disputed["configuration"], return_index=True, return_counts=True)
    for number, run, count in zip(numbers, view.disputed[firsts], counts, strict=True):
        name = table.names[run["instance"]]
        answer = "no optimum" if np.isnan(run["objective"]) else f"the optimum {run['objective']:.10g}"
        reason = f"It reported {answer} on {repr(name) if name else 'an instance'}, and the other runs there disagree."
        found.append(
            SetAside(table.catalogue[number], reason + (f" {count} of its runs do so." if count > 1 else ""))
        )
    return found
