"""Model files, stored once by content."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, select, update

from app.domain.errors import NotFound
from app.domain.model import ModelFile
from app.domain.values import Features
from app.storage.rows import add_if_new, dump
from app.storage.tables import models


@dataclass(frozen=True)
class Described:
    """A model's features, or why it has none. With neither, it waits for a worker with Gurobi."""

    id: str
    features: Features | None = None
    error: str | None = None


def add(connection: Connection, model: ModelFile, described: Described) -> None:
    features = described.features and dump(described.features)
    compressed = zlib.compress(model.content, 1)
    add_if_new(
        connection,
        models,
        id=model.id,
        format=model.format,
        compressed=compressed,
        features=features,
        error=described.error,
    )


def described(connection: Connection, model_id: str) -> Described:
    row = connection.execute(
        select(models.c.features, models.c.error).where(models.c.id == model_id)
    ).one_or_none()
    if row is None:
        raise NotFound(f"There is no model {model_id!r}. Upload it with POST /models.", "model")
    return Described(model_id, orjson.loads(row.features) if row.features else None, row.error)


def describe(connection: Connection, described: Described) -> None:
    features = described.features and dump(described.features)
    connection.execute(
        update(models).where(models.c.id == described.id).values(features=features, error=described.error)
    )


def file(connection: Connection, model_id: str) -> ModelFile:
    row = connection.execute(select(models).where(models.c.id == model_id)).one()
    return ModelFile(zlib.decompress(row.compressed), row.format)


def ids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(models.c.id).order_by(models.c.id)).all()


def waiting(connection: Connection) -> str | None:
    return connection.scalar(
        select(models.c.id).where(models.c.features.is_(None), models.c.error.is_(None)).limit(1)
    )
