"""Instances, each stored once in its family."""

from collections.abc import Iterator, Sequence

import orjson
from sqlalchemy import Connection, Row, select, update

from app.domain.errors import Conflict
from app.domain.family import Instance
from app.domain.values import Features
from app.storage import families
from app.storage.families import FamilyRecord
from app.storage.rows import append, by_keys, dump
from app.storage.tables import instances


def _content(instance: Instance) -> str | None:
    known = instance.data is not None or any(value is not None for value in instance.features.values())
    return instance.content if known else None


def _columns(instance: Instance, content: str | None) -> dict[str, str | None]:
    data = None if instance.data is None else dump(instance.data)
    return {"name": instance.name, "content": content, "features": dump(instance.features), "data": data}


def intern(
    connection: Connection, family_id: int, given: Sequence[tuple[Instance, str]]
) -> tuple[list[int], int]:
    """The id of each (instance, origin), and how many were new. Needs the family's lock.

    An instance known only by name takes the first content given for it.
    """
    keys = [instance.key for instance, _ in given]
    stored = by_keys(connection, instances, family_id, set(keys), "content")
    contents = {key: row.content for key, row in stored.items()}
    written: dict[str, Instance] = {}
    for key, (instance, origin) in zip(keys, given, strict=True):
        if key in contents and instance.name is None:
            continue
        content, before = _content(instance), contents.get(key)
        if content and before and content != before:
            raise Conflict(
                f"The instance {instance.name!r} is already known with other content. Give this one its own name.",
                f"{origin}instance",
            )
        if key not in contents or (content and not before):
            contents[key], written[key] = content, instance
    for key in written.keys() & stored.keys():
        completed = _columns(written.pop(key), contents[key])
        connection.execute(update(instances).where(instances.c.id == stored[key].id).values(completed))
        families.changed(connection, family_id)
    append(
        connection,
        instances,
        [(family_id, key, *_columns(new, contents[key]).values()) for key, new in written.items()],
    )
    stored |= by_keys(connection, instances, family_id, written)
    return [stored[key][1] for key in keys], len(written)


def add(connection: Connection, record: FamilyRecord, given: Sequence[Instance], origin: str = "") -> None:
    """Store instances that come without cases, and count the new ones. Needs the family's lock."""
    _, new = intern(connection, record.id, [(instance, origin) for instance in given])
    if new:
        families.grew(connection, record, 0, new, record.solver_version)


def from_row(row: Row) -> Instance:
    return Instance(orjson.loads(row.features), orjson.loads(row.data) if row.data else None, row.name)


def solvable(connection: Connection, family_id: int, most: int) -> list[Instance]:
    """The latest instances from which a model can be built."""
    query = select(instances).where(instances.c.family_id == family_id, instances.c.data.is_not(None))
    return [from_row(row) for row in connection.execute(query.order_by(instances.c.id.desc()).limit(most))]


def every(connection: Connection, family_id: int) -> Iterator[Instance]:
    query = select(instances).where(instances.c.family_id == family_id).order_by(instances.c.id)
    return map(from_row, connection.execute(query.execution_options(yield_per=5000)))


def describe(connection: Connection, model_id: str, features: Features) -> None:
    """Give a model's features to the instances that were stored while those were unknown."""
    of_model = instances.c.content == Instance({}, {"model": model_id}).content
    for family_id in connection.scalars(
        select(instances.c.family_id).where(of_model).distinct().order_by("family_id")
    ).all():
        families.changed(connection, family_id)
    connection.execute(update(instances).where(of_model).values(features=dump(features)))
