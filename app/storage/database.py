"""Connections and transactions, alike on PostgreSQL and SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, create_engine, event, exc, make_url
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from app.domain.errors import InvalidInput, Unavailable

SETTING = "TUNEBASE_DATABASE_URL"


class Database:
    def __init__(self, address: str) -> None:
        try:
            url = make_url(address)
        except (exc.ArgumentError, ValueError):
            raise InvalidInput("This is not a URL such as postgresql://user@host/name.", SETTING) from None
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._password = url.password
        arguments: dict[str, Any]
        if self.is_sqlite and url.database and url.database != ":memory:":
            Path(url.database).parent.mkdir(parents=True, exist_ok=True)
            arguments = {"timeout": 30, "isolation_level": None}
        elif url.get_backend_name() in ("postgresql", "postgres"):
            url = url.set(drivername="postgresql+psycopg")
            arguments = {"connect_timeout": 3, "keepalives_idle": 10, "tcp_user_timeout": 15_000}
            # A plan prepared while a table was small would go on scanning it as it grows.
            arguments["prepare_threshold"] = None
        else:
            raise InvalidInput("Use a postgresql:// URL, or sqlite:/// and a file's path.", SETTING)
        self.engine = create_engine(
            url, connect_args=arguments, pool_pre_ping=not self.is_sqlite, hide_parameters=True
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    def read(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one moment throughout."""
        return self._transaction(
            "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )

    def write(self) -> AbstractContextManager[Connection]:
        """On SQLite it takes the write lock at once: a reader cannot wait its turn to become a writer."""
        return self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else None)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, opening: str | None) -> Iterator[Connection]:
        driver = self.engine.dialect.loaded_dbapi
        try:
            with self.engine.begin() as connection:
                if opening:
                    connection.exec_driver_sql(opening)
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, driver.OperationalError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            if self._password:
                cause = cause.replace(self._password, "***")
            raise Unavailable(f"The database is not available: {cause}") from None


# Switching a new file to WAL does not wait for other processes that are opening it too.
@retry(
    retry=retry_if_exception_type(sqlite3.OperationalError),
    wait=wait_random(0, 0.1),
    stop=stop_after_delay(5),
    reraise=True,
)
def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA cache_size=-16000"
    )
