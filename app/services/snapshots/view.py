"""A family at one version, with all that is kept current for it. A view never changes."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.families.problem import Problem
from app.selectors.evidence import Evidence
from app.services.snapshots import judging
from app.services.snapshots.comparable import Comparable
from app.services.snapshots.drift import Shortfall, shortfall
from app.services.snapshots.neighbours import Neighbours
from app.services.snapshots.runs import Runs
from app.services.snapshots.table import Cases, CaseTable


@dataclass(frozen=True)
class Lesson:
    """What trained selectors and evaluations learn from. It can be sent to another process."""

    table: CaseTable
    comparable: Comparable
    excluded: frozenset[int]
    """The configurations that are banned or set aside."""

    @cached_property
    def shortfall(self) -> Shortfall | None:
        return shortfall(self.table)

    def evidence(self) -> Evidence:
        old_before = self.shortfall.since if self.shortfall else 0.0
        return judging.evidence(self.table, self.comparable, self.table.cases, self.excluded, old_before)


@dataclass(frozen=True)
class View:
    problem: Problem
    lesson: Lesson
    disputed: Cases
    neighbours: Neighbours
    runs: Runs
    upheaval: float
    """When the family last changed by more than new cases."""

    @property
    def table(self) -> CaseTable:
        return self.lesson.table

    @property
    def version(self) -> int:
        return self.lesson.table.record.version

    @classmethod
    def of(cls, problem: Problem, table: CaseTable, before: "View | None") -> "View":
        """`before` is a view of the same epoch, if any: only the instances with new cases are judged again."""
        same_contexts = before is not None and before.table.contexts == table.contexts
        comparable = (
            before.lesson.comparable
            if before and same_contexts
            else Comparable.of(table.record.family, table.contexts)
        )
        runs = Runs.of(table, before.runs if before else None)
        cases, settled = table.cases, table.cases[:0]
        if before:
            cases = runs.with_instances_of(table, cases[len(before.table.cases) :])
            settled = before.disputed[~np.isin(before.disputed["instance"], cases["instance"])]
        disputed = np.concatenate([settled, judging.disputed(table, comparable, cases)])
        banned = map(table.catalogue.number, table.record.standing.banned)
        excluded = frozenset([*banned, *disputed["configuration"].tolist()])

        if before and excluded != before.lesson.excluded:
            before = None
        if before and same_contexts and before.table.encoder is table.encoder:
            neighbours = before.neighbours
        else:
            cases, neighbours = table.cases, Neighbours.empty()
        neighbours = neighbours.updated(table, judging.evidence(table, comparable, cases, excluded))
        lesson = Lesson(table, comparable, excluded)
        return cls(
            problem, lesson, disputed, neighbours, runs, before.upheaval if before else time.monotonic()
        )
