"""Model files: stored once by content, with their features."""

from contextlib import suppress

from app.domain import limits
from app.domain.errors import InvalidInput, NotFound
from app.domain.values import Features
from app.families.model_features import NeedsGurobi, describe
from app.families.model_files import read_model
from app.services.base import Base
from app.services.snapshots.refit import WouldBlock
from app.storage import models
from app.storage.models import Described

REMEMBERED = 10_000


def add(base: Base, content: bytes, filename: str | None) -> Described:
    model = read_model(content, filename, limits.DECOMPRESSED)
    with suppress(NotFound):
        known = get(base, model.id)
        if known.error:
            raise InvalidInput(known.error, "model")
        return known
    try:
        with base.reader() as process:
            described = Described(model.id, describe(process, model))
    except NeedsGurobi:
        described = Described(model.id)
    with base.database.write() as connection:
        models.add(connection, model, described)
    return _remembered(base, described)


def get(base: Base, model_id: str) -> Described:
    with base.database.read() as connection:
        return _remembered(base, models.described(connection, model_id))


def features(base: Base, model_id: str, block: bool = True) -> Features | None:
    """None while a worker has yet to compute them."""
    if known := base.model_features.get(model_id):
        return known
    if not block:
        raise WouldBlock
    described = get(base, model_id)
    if described.error:
        raise InvalidInput(described.error, "model")
    return described.features


def _remembered(base: Base, described: Described) -> Described:
    if described.features:
        if len(base.model_features) >= REMEMBERED:
            base.model_features.clear()
        base.model_features[described.id] = described.features
    return described
