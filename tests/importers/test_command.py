"""`tunebase import` and `export` on tables."""

import json

import pytest
from typer.testing import CliRunner

from app.cli import commands
from app.domain.errors import TunebaseError

TABLE = "instance,stops,algorithm,runtime\nmon,40,greedy,1.5\nmon,40,exact,9\n"


@pytest.fixture
def tunebase(sqlite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs.csv").write_text(TABLE)

    def run(line):
        variables = {"TUNEBASE_DATABASE_URL": sqlite, "TUNEBASE_URL": None}
        done = CliRunner().invoke(commands, [*line.split(), "--json"], env=variables, catch_exceptions=False)
        return json.loads(done.stdout)

    return run


def test_only_what_is_new_is_stored(tunebase, tmp_path):
    assert tunebase("import runs.csv --dry-run")["cases"][0]["kpi"] == {"runtime": 1.5}
    first = tunebase("import runs.csv --family routing")
    (tmp_path / "more.csv").write_text(TABLE + "tue,12,greedy,2\n")
    second = tunebase("import more.csv --family routing")
    assert (first["stored"], second["stored"], second["duplicates"]) == (2, 1, 2)

    tunebase("export out.csv")
    assert tunebase("import out.csv --family routing")["stored"] == 0
    tunebase(f"import --withdraw {first['id']}")
    assert [each["id"] for each in tunebase("import --list")] == [second["id"]]


@pytest.mark.parametrize("row", ["tue,12,greedy,soon", "mon,41,tabu,2"])
def test_a_bad_row_in_any_file_stores_nothing(tunebase, tmp_path, row):
    (tmp_path / "bad.csv").write_text(f"{TABLE}{row}\n")
    with pytest.raises(TunebaseError, match=r"bad\.csv:4"):
        tunebase("import runs.csv bad.csv --family routing")
    assert "routing" not in [family["name"] for family in tunebase("family list")]
