"""Rows in bulk, and domain values as JSON text."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, Select, Table, Text, bindparam, func, select, true
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")
# Under SQLite's limit on the parameters of one statement.
KEYS_AT_ONCE = 10_000
_adapter = cache(TypeAdapter)


def dump(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def load(kind: type[T], text: str) -> T:
    return _adapter(kind).validate_json(text)  # type: ignore[arg-type]


def add_if_new(connection: Connection, table: Table, **columns: Any) -> bool:
    """Insert a row unless it would repeat a unique key, and say whether it was new."""
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    statement = insert(table).values(columns).on_conflict_do_nothing().returning(*table.primary_key)
    return connection.scalar(statement) is not None


def append(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert rows of every column but `id`, by the driver's bulk path: several times faster than SQLAlchemy's."""
    if not rows:
        return
    names = ", ".join(f'"{column.name}"' for column in table.c if column.name != "id")
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(rows[0]))
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", list(rows))
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def by_keys(
    connection: Connection, table: Table, family_id: int, keys: Collection[str], *columns: str
) -> dict[str, Row]:
    """The family's rows with these keys."""
    query = _lookup(table, columns, connection.dialect.name)
    batches = (
        connection.execute(query, {"family": family_id, "keys": chunk}).all() for chunk in chunks(keys)
    )
    return {row[0]: row for batch in batches for row in batch}


@cache
def _lookup(table: Table, columns: tuple[str, ...], dialect: str) -> Select:
    query = select(*table.c["key", "id", *columns]).where(table.c.family_id == bindparam("family"))
    if dialect == "sqlite":
        return query.where(table.c.key.in_(bindparam("keys", expanding=True)))
    # One index probe for each key. Given a list, PostgreSQL scans a table that has outgrown its statistics.
    keys = (
        func.unnest(bindparam("keys", type_=postgresql.ARRAY(Text))).table_valued("wanted").render_derived()
    )
    found = query.where(table.c.key == keys.c.wanted).limit(1).lateral()
    return select(found).select_from(keys.join(found, true()))


def chunks(values: Collection[T]) -> Iterator[list[T]]:
    listed = list(values)
    return (listed[start : start + KEYS_AT_ONCE] for start in range(0, len(listed), KEYS_AT_ONCE))
