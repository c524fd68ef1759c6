"""Cases: adding them exactly once, listing them and removing them."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    Table,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)

from app.domain.case import Status
from app.domain.entry import Context, Entry, newest
from app.domain.errors import Conflict
from app.domain.values import Configuration, canonical, digest
from app.storage import families, instances, tables
from app.storage.families import FamilyRecord
from app.storage.rows import append, by_keys, chunks, dump
from app.storage.tables import cases, configurations, contexts

_LAST_ID = select(func.max(cases.c.id))
_IDS_AFTER = (
    select(cases.c.id)
    .where(cases.c.family_id == bindparam("family"), cases.c.id > bindparam("last"))
    .order_by(cases.c.id)
)


@dataclass(frozen=True)
class Added:
    ids: list[int]
    """One for each entry, whether new or not."""
    new: int


def add(connection: Connection, record: FamilyRecord, entries: Sequence[Entry]) -> Added:
    """Store the entries whose keys are new. `record` must have been read under the family's lock."""
    # Every case gets a key, so that an export can be imported twice.
    prefix, now = token_hex(8), time.time()
    keys = [entry.key or f"{prefix}-{number}" for number, entry in enumerate(entries)]
    given = [(entry.instance, entry.origin) for entry in entries]
    instance_ids, new_instances = instances.intern(connection, record.id, given)
    stored = by_keys(connection, cases, record.id, {entry.key for entry in entries if entry.key}, "digest")
    digests = {key: row.digest for key, row in stored.items()}
    fresh = []
    for key, entry, instance_id in zip(keys, entries, instance_ids, strict=True):
        if key not in digests:
            digests[key] = entry.digest
            fresh.append((key, entry, instance_id))
        elif digests[key] != entry.digest:
            field = f"{entry.origin}key"
            raise Conflict(
                f"The key {key!r} already belongs to a case with other content. Use a new key.", field
            )

    ids = {key: row.id for key, row in stored.items()}
    if fresh:
        version = newest({record.solver_version, *(entry.context.solver_version for _, entry, _ in fresh)})
        settings = _intern(
            connection, configurations, record.id, [entry.configuration for _, entry, _ in fresh]
        )
        circumstances = _intern(connection, contexts, record.id, [entry.context for _, entry, _ in fresh])
        rows = [
            (record.id, key, instance_id, configuration_id, context_id, *_measured(record, entry, now))
            for (key, entry, instance_id), configuration_id, context_id in zip(
                fresh, settings, circumstances, strict=True
            )
        ]
        last = connection.scalar(_LAST_ID) or 0
        append(connection, cases, rows)
        new_ids = connection.scalars(_IDS_AFTER, {"family": record.id, "last": last}).all()
        ids |= zip((key for key, _, _ in fresh), new_ids, strict=True)
        families.grew(connection, record, len(fresh), new_instances, version)
    return Added([ids[key] for key in keys], len(fresh))


def _measured(record: FamilyRecord, entry: Entry, now: float) -> tuple[Any, ...]:
    """The columns from `status` on."""
    return (
        entry.status.value,
        entry.kpi.get(record.family.kpi.name),
        entry.kpi.get("objective"),
        dump(entry.kpi),
        entry.seed,
        entry.cutoff,
        entry.source,
        dump(entry.warnings) if entry.warnings else None,
        entry.digest,
        entry.batch,
        entry.created or now,
    )


def _intern(connection: Connection, table: Table, family_id: int, values: Sequence[Any]) -> list[int]:
    """The id of each value's row, which is added if need be."""
    texts = list(map(canonical, values))
    keys = {text: digest(text) for text in dict.fromkeys(texts)}
    stored = by_keys(connection, table, family_id, keys.values())
    missing = {key: text for text, key in keys.items() if key not in stored}
    append(connection, table, [(family_id, key, text) for key, text in missing.items()])
    stored |= by_keys(connection, table, family_id, missing)
    ids = {text: stored[key].id for text, key in keys.items()}
    return [ids[text] for text in texts]


def _whole() -> Select:
    own = (column for column in cases.c if column.name not in ("value", "objective"))
    return (
        select(*own, *tables.instances.c["name", "features", "data"])
        .add_columns(configurations.c.content.label("configuration"), contexts.c.content.label("context"))
        .join_from(cases, tables.instances, tables.instances.c.id == cases.c.instance_id)
        .join(configurations, configurations.c.id == cases.c.configuration_id)
        .join(contexts, contexts.c.id == cases.c.context_id)
    )


def _entry(row: Row) -> Entry:
    return Entry(
        instances.from_row(row),
        orjson.loads(row.configuration),
        Context(**orjson.loads(row.context)),
        Status(row.status),
        orjson.loads(row.kpi),
        row.seed,
        row.cutoff,
        row.source,
        orjson.loads(row.warnings or "[]"),
        key=row.key,
        batch=row.batch,
        created=row.created,
        id=row.id,
        digest=row.digest,
    )


def page(connection: Connection, family_id: int | None, after: int, limit: int) -> list[tuple[int, Entry]]:
    """Cases in order of id, each with its family's id."""
    query = _whole().where(cases.c.id > after).order_by(cases.c.id).limit(limit)
    if family_id is not None:
        query = query.where(cases.c.family_id == family_id)
    return [(row.family_id, _entry(row)) for row in connection.execute(query).all()]


def pages(connection: Connection, family_id: int) -> Iterator[list[Entry]]:
    after = 0
    while found := [entry for _, entry in page(connection, family_id, after, 5000)]:
        after = found[-1].id or 0
        yield found


def latest(connection: Connection, family_id: int, most: int) -> list[Entry]:
    """In the order in which they were stored."""
    query = _whole().where(cases.c.family_id == family_id).order_by(cases.c.id.desc()).limit(most)
    return [_entry(row) for row in reversed(connection.execute(query).all())]


def restate_conditions(connection: Connection, record: FamilyRecord, assumed: Configuration) -> None:
    """Write into every context the settings that it left unsaid, before the family stops assuming them."""
    for row in connection.execute(select(contexts).where(contexts.c.family_id == record.id)).all():
        context = orjson.loads(row.content)
        text = canonical(context | {"conditions": assumed | context["conditions"]})
        # Two contexts may now be equal, and keys are unique.
        connection.execute(
            update(contexts).where(contexts.c.id == row.id).values(content=text, key=token_hex(16))
        )


def family_of(connection: Connection, case_id: int) -> str | None:
    joined = select(tables.families.c.name).join(cases, cases.c.family_id == tables.families.c.id)
    return connection.scalar(joined.where(cases.c.id == case_id))


def remove_one(connection: Connection, record: FamilyRecord, case_id: int) -> int:
    return _remove(connection, record, cases.c.id == case_id)


def remove_batch(connection: Connection, record: FamilyRecord, batch: str) -> int:
    return _remove(connection, record, cases.c.batch == batch)


def _remove(connection: Connection, record: FamilyRecord, which: ColumnElement[bool]) -> int:
    """Remove cases, and the instances and contexts that only they had. Needs the family's lock."""
    own = cases.c.family_id == record.id
    touched = connection.scalars(delete(cases).where(own, which).returning(cases.c.instance_id)).all()
    removed, gone = len(touched), 0
    unused = ~exists().where(cases.c.instance_id == tables.instances.c.id)
    for chunk in chunks(set(touched)):
        gone += connection.execute(
            delete(tables.instances).where(tables.instances.c.id.in_(chunk), unused)
        ).rowcount
    used = select(cases.c.context_id).where(own).group_by(cases.c.context_id)
    connection.execute(delete(contexts).where(contexts.c.family_id == record.id, contexts.c.id.not_in(used)))
    kept = connection.scalars(select(contexts.c.content).where(contexts.c.family_id == record.id))
    version = newest(orjson.loads(content)["solver_version"] for content in kept)
    counts = {"cases": record.cases - removed, "instances": record.instances - gone}
    families.changed(connection, record.id, solver_version=version, **counts)
    return removed
