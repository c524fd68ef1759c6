"""What a family has gained since a snapshot last looked, in the compact form that snapshots hold."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, case, select

from app.domain.case import Status
from app.stats.arrays import Floats
from app.storage import tables

ROWS_AT_ONCE = 20_000
STATUSES = list(Status)
SOURCES = ["posted", "production"]
"""The sources that matter to a snapshot. Any other is -1."""


@cache
def _page(table: Table, columns: tuple[ColumnElement, ...]) -> Select:
    wanted = table.c.family_id == bindparam("family"), table.c.id > bindparam("after")
    return select(table.c.id, *columns).where(*wanted).order_by(table.c.id).limit(ROWS_AT_ONCE)


def _pages(
    connection: Connection, table: Table, family_id: int, after: int, *columns: ColumnElement
) -> Iterator[Sequence[Row]]:
    while rows := connection.execute(_page(table, columns), {"family": family_id, "after": after}).all():
        yield rows
        if len(rows) < ROWS_AT_ONCE:
            return
        after = rows[-1][0]


def instances(connection: Connection, family_id: int, after: int) -> Iterator[Sequence[Row]]:
    """Pages of (id, name, features, data)."""
    return _pages(
        connection, tables.instances, family_id, after, *tables.instances.c["name", "features", "data"]
    )


def configurations(connection: Connection, family_id: int, after: int) -> Iterator[Sequence[Row]]:
    """Pages of (id, canonical JSON)."""
    return _pages(connection, tables.configurations, family_id, after, tables.configurations.c.content)


def contexts(connection: Connection, family_id: int, after: int) -> Iterator[Sequence[Row]]:
    """Pages of (id, canonical JSON)."""
    return _pages(connection, tables.contexts, family_id, after, tables.contexts.c.content)


_CASE = (
    *tables.cases.c["instance_id", "configuration_id", "context_id"],
    case({status.value: code for code, status in enumerate(STATUSES)}, value=tables.cases.c.status),
    case({source: code for code, source in enumerate(SOURCES)}, value=tables.cases.c.source, else_=-1),
    *tables.cases.c["value", "objective", "cutoff", "created"],
)


def cases(connection: Connection, family_id: int, after: int) -> Iterator[Floats]:
    """Pages of (id, instance, configuration, context, status, source, value, objective, cutoff, created)."""
    for rows in _pages(connection, tables.cases, family_id, after, *_CASE):
        yield np.array(list(map(tuple, rows)), float)
