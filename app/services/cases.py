"""Posting, listing and deleting cases."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from app.domain.case import Case
from app.domain.entry import Entry
from app.domain.errors import NotFound
from app.services import models
from app.services.base import Base
from app.services.checking import Checker
from app.storage import cases, families


@dataclass(frozen=True)
class Receipt:
    stored: int
    duplicates: int
    """Cases whose key was already stored, with the same content."""
    ids: list[int]
    """One for each case, in order."""


def add(base: Base, told: Sequence[tuple[str, Case]], listed: bool) -> Receipt:
    """Store (family, case) pairs, all or nothing. `listed` says whether errors should give a position."""
    with base.database.read() as connection:
        records = [families.get(connection, name) for name in sorted({name for name, _ in told})]
    describe = partial(models.features, base)
    checkers = {
        record.family.name: Checker(record.family, describe, record.solver_version) for record in records
    }
    entries: dict[str, dict[int, Entry]] = defaultdict(dict)
    for position, (name, case) in enumerate(told):
        entries[name][position] = checkers[name].entry(case, f"{position}." if listed else "")

    ids: dict[int, int] = {}
    stored = 0
    with base.database.write() as connection:
        # In order of name, so that two batches cannot each wait for the other's lock.
        for name in checkers:
            added = cases.add(
                connection, families.get(connection, name, lock=True), list(entries[name].values())
            )
            ids |= zip(entries[name], added.ids, strict=True)
            stored += added.new
    for name in checkers:
        base.written(name)
    return Receipt(stored, len(told) - stored, [ids[position] for position in range(len(told))])


def page(base: Base, family: str | None, after: int, limit: int) -> list[tuple[str, Entry]]:
    with base.database.read() as connection:
        records = families.every(connection) if family is None else [families.get(connection, family)]
        names = {record.id: record.family.name for record in records}
        found = cases.page(connection, None if family is None else records[0].id, after, limit)
    return [(names[family_id], entry) for family_id, entry in found]


def delete(base: Base, case_id: int) -> None:
    with base.database.write() as connection:
        name = cases.family_of(connection, case_id)
        if name is None or not cases.remove_one(
            connection, families.get(connection, name, lock=True), case_id
        ):
            raise NotFound(f"There is no case {case_id}.", "id")
    base.written(name)
