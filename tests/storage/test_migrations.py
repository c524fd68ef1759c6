import gzip
import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from app.cli import in_process
from app.domain.errors import Conflict, Unavailable
from app.services.base import open_database
from app.settings import Settings
from app.storage.migrate import HEAD, SCRIPTS
from app.storage.tables import metadata
from tests.support.bases import all_cases, ok, recommended
from tests.support.postgres import free_port

RELEASES = Path(__file__).with_name("releases")


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    assert ScriptDirectory(str(SCRIPTS)).get_current_head() == HEAD
    with open_database(database).read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_several_processes_may_migrate_at_once(database):
    script = "import sys, alembic.command; from app.services.base import open_database\n"
    script += "print(flush=True); input(); open_database(sys.argv[1])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    starters = [subprocess.Popen([sys.executable, "-c", script, database], **pipes) for _ in range(3)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.write(b"\n")
        starter.stdin.close()
    assert [starter.wait() for starter in starters] == [0, 0, 0]


def test_a_database_from_a_newer_release_is_refused(database):
    with open_database(database).write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="newer tunebase"):
        open_database(database)


def test_an_unreachable_database_does_not_show_its_password():
    with pytest.raises(Unavailable) as error:
        open_database(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/x")
    assert "hunter2" not in str(error.value)


def holds_what_was_stored(api):
    counts = {family["name"]: family["cases"] for family in ok(api.get("/families")) if family["cases"]}
    (job,) = ok(api.get("/jobs"))
    assert counts == {"routing": 180, "knapsacks": job["runs"]}
    assert len(all_cases(api)) == 180 + job["runs"]
    assert recommended(api, 10)["configuration"] == {"algorithm": "b"}
    assert ok(api.get("/families/routing"))["banned"] == [{"algorithm": "z"}]
    assert (
        ok(api.get(f"/models/{all_cases(api, family='knapsacks')[0]['data']['model']}"))["features"][
            "columns"
        ]
        == 30
    )
    assert [done["cases"] for done in ok(api.get("/imports"))] == [180]


@pytest.mark.parametrize("release", sorted(RELEASES.glob("*.db.gz")), ids=lambda path: path.name)
def test_a_database_of_each_release_opens_whole(release, sqlite, tmp_path):
    (tmp_path / "tunebase.db").write_bytes(gzip.decompress(release.read_bytes()))
    with in_process.client(Settings(database_url=sqlite)) as api:
        holds_what_was_stored(api)


@pytest.mark.parametrize("release", sorted(RELEASES.glob("*.jsonl.gz")), ids=lambda path: path.name)
def test_an_export_of_each_release_restores_whole(release, api):
    ok(api.post("/restore", content=gzip.decompress(release.read_bytes())))
    holds_what_was_stored(api)
