import pytest

from app.domain.errors import InvalidInput
from app.importers import read
from app.solvers.exports import export


@pytest.fixture
def reading(tmp_path):
    def of(name, text, **hints):
        (tmp_path / name).write_text(text, newline="")
        return read(tmp_path / name, **hints)

    return of


def test_a_prm_in_every_spelling_that_gurobi_takes(reading):
    found = reading(
        "tune.PRM",
        "\ufeffmip_focus = 1\r\n# tuned\r\n\r\nCUTS\t0\nCuts 2  # the last wins\nPresolve -1\n"
        "TuneTimeLimit 60\nNodefileStart 5\nGURO_PAR_DUMP 1\nMIPGap 0.1\n",
    )
    assert (found.candidates, found.solver, found.cases) == ([{"Cuts": 2, "MIPFocus": 1}], "gurobi", [])
    assert "TuneTimeLimit, NodefileStart, GURO_PAR_DUMP, MIPGap" in found.notes[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Heuristics 0,5", "decimals with a point"),
        ("MIPFocs 1", "Did you mean 'MIPFocus'"),
        ("Cuts 9", "from -1 to 3"),
        ("Cuts 1.7", "whole number"),
        ("Cuts", "a value"),
    ],
)
def test_what_gurobi_would_skip_is_named(reading, line, message):
    with pytest.raises(InvalidInput, match=rf"tune.prm:2: .*{message}"):
        reading("tune.prm", f"Method 2\n{line}\n")


def test_an_exported_options_file_reads_back(reading):
    configuration = {"mip_allow_restart": False, "presolve": "off"}
    found = reading("options.txt", export(configuration, "highs", "highs"))
    assert (found.candidates, found.solver) == ([configuration], "highs")


def test_another_solvers_file_is_refused(reading):
    with pytest.raises(InvalidInput, match="is for gurobi, but the family uses highs"):
        reading("tune.prm", "Cuts 2\n", solver="highs")


@pytest.mark.parametrize(
    ("file", "candidate"),
    [
        ("airfrance-seating/tune.prm", {"AggFill": 10}),
        ("astronomical-matching/2022-10-30-tune0.prm", {"Aggregate": 2, "Heuristics": 0.001}),
        ("highs/sample_options_file", {"presolve": "on"}),
        ("highs/WithInf.set", {}),
    ],
)
def test_outside_files(shared, file, candidate):
    assert read(shared / "data/solver-files" / file).candidates == [candidate] * bool(candidate)
