"""Which workers are alive, by the database's clock."""

from sqlalchemy import ColumnElement, Connection, delete, extract, func, insert, select, update

from app.storage.tables import workers

SILENCE = 6.0
"""Seconds without a heartbeat after which a worker counts as dead."""


def _now(connection: Connection) -> ColumnElement:
    if connection.dialect.name == "sqlite":
        return (func.julianday("now") - func.julianday("1970-01-01")) * 86400
    return extract("epoch", func.clock_timestamp())


def beat(connection: Connection, worker: str) -> None:
    now = _now(connection)
    if not connection.execute(update(workers).where(workers.c.id == worker).values(seen=now)).rowcount:
        connection.execute(delete(workers).where(workers.c.seen < now - 3600))
        connection.execute(insert(workers).values(id=worker, seen=now))


def leave(connection: Connection, worker: str) -> None:
    connection.execute(delete(workers).where(workers.c.id == worker))


def alive(connection: Connection) -> set[str]:
    return set(connection.scalars(select(workers.c.id).where(workers.c.seen > _now(connection) - SILENCE)))
