"""Brings a database to the current schema. Several processes may do so at once."""

from pathlib import Path

from sqlalchemy import inspect, text

from app.domain.errors import Conflict
from app.storage.database import Database

# The newest revision: knowing it spares a current database the time that Alembic takes to load.
HEAD = "0001"
_PACKAGE = Path(__file__).parents[1]
SCRIPTS = _PACKAGE / "_migrations" if (_PACKAGE / "_migrations").is_dir() else _PACKAGE.parent / "migrations"


def migrate(database: Database) -> None:
    with database.read() as connection:
        known = inspect(connection).has_table("alembic_version")
        revision = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None
    if revision == HEAD:
        return
    if revision is not None and revision > HEAD:
        raise Conflict(f"A newer tunebase wrote this database (schema {revision}). Upgrade tunebase.")

    from alembic import command, config

    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('tunebase migrations'))"))
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
        command.upgrade(settings, "head")
