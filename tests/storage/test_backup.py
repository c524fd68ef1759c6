"""The backups that docs/deployment.md describes."""

import sqlite3
import subprocess
from contextlib import closing

from app.cli import in_process
from app.settings import Settings
from tests.support.bases import ROUTING, knapsacks, ok, recommended, two_halves
from tests.support.postgres import programs


def test_a_backup_of_a_live_base_restores_whole(api, database, tmp_path, request):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=two_halves()))
    knapsacks(api, count=1)
    backup = tmp_path / "backup"
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            connection.execute(f"VACUUM INTO '{backup}'")
        restored = f"sqlite:///{backup}"
    else:
        restored = request.getfixturevalue("postgres").new_database()
        subprocess.run([programs() / "pg_dump", "--format=custom", "--file", backup, database], check=True)
        subprocess.run([programs() / "pg_restore", "--no-owner", "--dbname", restored, backup], check=True)
    with in_process.client(Settings(database_url=restored)) as again:
        assert again.get("/export").content == api.get("/export").content
        assert recommended(again, 10)["configuration"] == {"algorithm": "b"}
        assert ok(again.post("/cases", json=two_halves()[0]))["ids"] == [181]
