"""Families, and the lock that puts each family's writes in order."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select, update

from app.domain.errors import NotFound, did_you_mean
from app.domain.family import Family
from app.domain.standing import Standing
from app.storage.rows import add_if_new, dump, load
from app.storage.tables import families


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
    counts = {"version": 0, "epoch": 0, "cases": 0, "instances": 0}
    return add_if_new(
        connection, families, name=family.name, definition=dump(family), standing=dump(Standing()), **counts
    )


def get(connection: Connection, name: str, lock: bool = False) -> FamilyRecord:
    query = select(families).where(families.c.name == name)
    row = connection.execute(query.with_for_update(key_share=True) if lock else query).one_or_none()
    if row is None:
        hint = did_you_mean(name, versions(connection)) or " Create it with POST /families."
        raise NotFound(f"There is no family {name!r}.{hint}", "family")
    return _record(row)


def every(connection: Connection) -> list[FamilyRecord]:
    return [_record(row) for row in connection.execute(select(families).order_by(families.c.name))]


def versions(connection: Connection) -> dict[str, int]:
    return {
        name: version for name, version in connection.execute(select(families.c.name, families.c.version))
    }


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
