"""The record of each import, by which it can be withdrawn."""

from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, delete, select

from app.domain.values import Configuration
from app.storage.rows import add_if_new, dump
from app.storage.tables import families, imports


@dataclass(frozen=True)
class Import:
    id: str
    family: str
    name: str
    cases: int
    candidates: list[Configuration]
    created: float


def add(connection: Connection, family_id: int, done: Import) -> None:
    columns = {
        "name": done.name,
        "cases": done.cases,
        "candidates": dump(done.candidates),
        "created": done.created,
    }
    add_if_new(connection, imports, id=done.id, family_id=family_id, **columns)


def every(connection: Connection) -> list[Import]:
    query = select(imports, families.c.name.label("family")).join(families).order_by(imports.c.created)
    return [
        Import(row.id, row.family, row.name, row.cases, orjson.loads(row.candidates), row.created)
        for row in connection.execute(query)
    ]


def remove(connection: Connection, import_id: str) -> None:
    connection.execute(delete(imports).where(imports.c.id == import_id))
