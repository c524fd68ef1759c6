import os
from pathlib import Path

import pytest
from hypothesis import settings

from app.cli import in_process
from app.settings import Settings
from tests.support.postgres import Postgres, programs
from tests.support.processes import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside test data in ../shared")
    return folder


@pytest.fixture(scope="session")
def needs():
    """Skips a test when a program is not installed, except in CI, where that is a failure."""

    def check(found, program):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
        return found

    return check


@pytest.fixture(scope="session")
def postgres(needs):
    needs(programs(), "PostgreSQL's server programs")
    with Postgres() as server:
        yield server


@pytest.fixture
def sqlite(tmp_path):
    """The URL of an empty SQLite database."""
    return f"sqlite:///{tmp_path / 'tunebase.db'}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, sqlite):
    """The URL of an empty database, on each engine in turn."""
    return sqlite if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def api(database):
    """A client of the application in this process, on each engine in turn."""
    with in_process.client(Settings(database_url=database)) as client:
        yield client


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A real `tunebase serve` on SQLite, shared by a module's tests."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server') / 'tunebase.db'}") as running:
        yield running
