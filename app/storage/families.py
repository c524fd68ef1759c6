"""Families, and the lock that puts each family's writes in order."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from app.domain.errors import NotFound, did_you_mean
from app.domain.family import Family
from app.domain.standing import Standing
from app.storage import tables
from app.storage.rows import add_if_new, dump, load
from app.storage.tables import families

_NAMED = select(families).where(families.c.name == bindparam("name"))
_LOCKED = _NAMED.with_for_update(key_share=True)
_VERSIONS = select(*families.c["name", "epoch", "version"])


@dataclass(frozen=True)
class FamilyRecord:
    id: int
    family: Family
    standing: Standing
    version: int
    epoch: int
    cases: int
    instances: int
    solver_version: str | None
    """The newest that any of its cases has."""


def _record(row: Row) -> FamilyRecord:
    definition, standing = load(Family, row.definition), load(Standing, row.standing)
    return FamilyRecord(
        row.id, definition, standing, row.version, row.epoch, row.cases, row.instances, row.solver_version
    )


def add(connection: Connection, family: Family) -> bool:
    """Whether it was added: False if the name is taken."""
    # A family that takes a deleted one's name must not pass for it in any snapshot.
    counts = {"version": 0, "epoch": time.time_ns(), "cases": 0, "instances": 0}
    return add_if_new(
        connection, families, name=family.name, definition=dump(family), standing=dump(Standing()), **counts
    )


def get(connection: Connection, name: str, lock: bool = False) -> FamilyRecord:
    row = connection.execute(_LOCKED if lock else _NAMED, {"name": name}).one_or_none()
    if row is None:
        hint = did_you_mean(name, versions(connection)) or " Create it with POST /families."
        raise NotFound(f"There is no family {name!r}.{hint}", "family")
    return _record(row)


def every(connection: Connection) -> list[FamilyRecord]:
    return [_record(row) for row in connection.execute(select(families).order_by(families.c.name))]


def versions(connection: Connection) -> dict[str, tuple[int, int]]:
    """The epoch and version of each family."""
    return {name: (epoch, version) for name, epoch, version in connection.execute(_VERSIONS)}


def remove(connection: Connection, record: FamilyRecord) -> None:
    """With all that refers to it."""
    own_jobs = select(tables.jobs.c.id).where(tables.jobs.c.family_id == record.id)
    for table in reversed(tables.metadata.sorted_tables):
        if "job_id" in table.c:
            connection.execute(delete(table).where(table.c.job_id.in_(own_jobs)))
        elif "family_id" in table.c:
            connection.execute(delete(table).where(table.c.family_id == record.id))
    connection.execute(delete(families).where(families.c.id == record.id))


def grew(
    connection: Connection, record: FamilyRecord, cases: int, instances: int, solver_version: str | None
) -> None:
    counts = {"cases": families.c.cases + cases, "instances": families.c.instances + instances}
    _update(connection, record.id, solver_version=solver_version, **counts)


def changed(connection: Connection, family_id: int, **columns: Any) -> None:
    """Record a change other than new rows, after which snapshots start afresh."""
    _update(connection, family_id, epoch=families.c.epoch + 1, **columns)


def set_standing(connection: Connection, record: FamilyRecord, standing: Standing) -> None:
    if standing != record.standing:
        changed(connection, record.id, standing=dump(standing))


def redefine(connection: Connection, record: FamilyRecord, family: Family) -> None:
    changed(connection, record.id, definition=dump(family))


def _update(connection: Connection, family_id: int, **columns: Any) -> None:
    statement = update(families).where(families.c.id == family_id)
    connection.execute(statement.values(version=families.c.version + 1, **columns))
