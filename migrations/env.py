"""Runs migrations on the connection that `app.storage.migrate` passes, or on the configured database."""

from contextlib import nullcontext

from alembic import context

from app.settings import Settings
from app.storage.database import Database
from app.storage.tables import metadata

given = context.config.attributes.get("connection")
with nullcontext(given) if given else Database(Settings().database).write() as connection:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()
