import csv
from dataclasses import replace

import pytest

from app.domain.case import Case, Status
from app.domain.errors import InvalidInput
from app.domain.family import Family, Kpi
from app.importers import read
from app.importers.csv_writer import write_csv

RUNS = """\
instance,stops,depot,algorithm,status,runtime,seed
mon,1200,north,greedy,solved,1.5,1
mon,1200,north,exact,timeout,600,1
tue,,south,exact,solved,1234.25,2
"""


@pytest.fixture
def reading(tmp_path):
    def of(text, family=None, **hints):
        (tmp_path / "runs.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(tmp_path / "runs.csv", family, **hints)

    return of


def content(cases):
    return [replace(case, origin=None) for case in cases]


def test_one_run_in_a_row(reading):
    found = reading(RUNS)
    assert (found.features, found.kpi, found.solver) == (("stops", "depot"), Kpi(), None)
    last = found.cases[-1]
    assert (last.instance, last.configuration, last.seed) == ("tue", {"algorithm": "exact"}, 2)
    assert (last.kpi, last.given) == ({"runtime": 1234.25}, {"features": {"stops": None, "depot": "south"}})
    assert [case.status for case in found.cases] == ["solved", "timeout", "solved"]
    assert last.origin.endswith("runs.csv:4")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + RUNS.replace("\n", "\r\n"),
        RUNS.replace(",", "\t"),
        RUNS.replace(",", ", "),
        "sep=;\n"
        + RUNS.replace(",", ";").replace(".", ",").replace("1234", "1.234").replace("1200", "1.200"),
        RUNS.replace("1234.25", '"1,234.25"').replace("1200", '"1,200"'),
        "Results, week 12\n\n" + RUNS.replace("\n", ",,\n\n") + ",,,,,,\n",
        RUNS.replace("runtime", "Run time (s)").replace("stops", "STOPS").replace("timeout", "Time limit"),
        RUNS.replace("tue,,", RUNS.splitlines()[0] + "\ntue,NA,") + "Total,,,,,1835.75,\n",
    ],
)
def test_a_table_as_people_save_it(reading, text):
    family = Family("routing", features=("stops", "depot"))
    assert content(reading(text, family).cases) == content(reading(RUNS).cases)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RUNS.replace("1.5", "fast"), r":2: In the column 'runtime': 'fast' is not a number"),
        (RUNS.replace("1.5", "-1"), r":2: .*negative"),
        (RUNS.replace("1.5", ""), r":2: Give the run's runtime"),
        (RUNS.replace("1.5", "1,5"), r":2: This row has 8 cells"),
        (RUNS.replace("timeout", "timout"), r":3: .*Did you mean 'timeout'"),
        (RUNS.replace("tue,,", "tue,12O0,"), r":4: In the column 'stops'"),
        (RUNS.replace("tue", '"tue'), r":4: This row has 1 cells"),
        (RUNS.replace("south", "Süd").encode("cp1252"), r":4: This is not UTF-8"),
        (RUNS.encode("utf-16"), "not text in UTF-8"),
        (RUNS.replace("depot", "stops"), "Two columns"),
        (RUNS.replace("algorithm", "heuristic"), "No column says what was run"),
        ("instance;algorithm;runtime\na;b;1,234\n", r":2: .*could be 1.234 or 1234"),
        ("instance,Cuts,runtime\na,1,2\na,9,2\n", r":3: Cuts must be from"),
        ("a,b\n1,2\n", "No header"),
        (RUNS.splitlines()[0], "no rows"),
    ],
)
def test_a_fault_is_named_with_its_line(reading, text, message):
    with pytest.raises(InvalidInput, match=message):
        reading(text)


def test_one_column_for_each_algorithm(reading):
    found = reading(
        "problem,stops,greedy,exact\nmon,12,1.5,60\ntue,9,>20,\nwed,7,crash,3\n",
        features=["stops"],
        cutoff=60,
    )
    assert [
        (c.instance, c.configuration["algorithm"], c.status, c.kpi.get("runtime")) for c in found.cases
    ] == [
        ("mon", "greedy", "solved", 1.5),
        ("tue", "greedy", "timeout", 20),
        ("wed", "greedy", "failed", None),
        ("mon", "exact", "timeout", 60),
        ("wed", "exact", "solved", 3),
    ]


def test_a_solvers_parameters_as_columns(reading):
    found = reading(
        "Model,MIPFocus,TimeLimit,LogFile,Seed,Status,Runtime\na,2,60,x.log,1,9,60.01\na,,60,y.log,1,2,8\n"
    )
    assert (found.solver, found.kpi.cutoff, found.features) == ("gurobi", 60, ())
    assert [(case.configuration, case.conditions, case.status) for case in found.cases] == [
        ({"MIPFocus": 2}, {"TimeLimit": 60}, "timeout"),
        ({}, {"TimeLimit": 60}, "solved"),
    ]


def test_a_solvers_configurations_as_columns(reading):
    found = reading("instance,default,presolve=off mip_allow_restart=false\na,2,1\n")
    assert found.solver == "highs"
    assert [case.configuration for case in found.cases] == [
        {},
        {"mip_allow_restart": False, "presolve": "off"},
    ]


def test_keys_ignore_order_and_keep_repeats_apart(reading):
    header, *rows = RUNS.splitlines()
    keys = {case.key for case in reading(RUNS).cases}
    more = {case.key for case in reading("\n".join([header, *rows[::-1], rows[0]])).cases}
    assert (keys < more, len(more)) == (True, 4)


def test_an_export_reads_back_and_holds_no_formula(tmp_path):
    family = Family("f", features=("runtime", "=kind"), kpi=Kpi("usage", "max"))
    cases = [
        Case(
            {"algorithm": "=1+1", "depth": 2},
            status,
            {"usage": -0.5, "runtime": 1e-7},
            {"features": {"runtime": 3.0, "=kind": kind}},
            instance=name,
            seed=0,
            cutoff=10.0,
            conditions={"cores": 2},
            solver_version="1.10",
            machine="@home",
            source="production",
            warnings=["+one", 'two, "quoted"'],
            key=f"-{name}",
        )
        for name, kind, status in [
            ("=A1", "007", Status.SOLVED),
            ("'b", "NA", Status.FAILED),
            ("c", "-x", Status.TIMEOUT),
        ]
    ]
    cases.append(replace(cases[0], given={"items": [1, 2], "capacity": 3}, instance=None, key="k"))
    path = tmp_path / "export.csv"
    with path.open("w", newline="") as stream:
        write_csv(iter(cases), family.features, stream)
    assert content(read(path, family).cases) == cases
    cells = {cell for row in csv.reader(path.read_text().splitlines(keepends=True)) for cell in row}
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-0.5"}


def test_an_aslib_folder(shared):
    folder = min((shared / "data/aslib").rglob("algorithm_runs.arff"), key=lambda p: p.stat().st_size).parent
    found = read(folder)
    assert set(found.cases[0].given["features"]) == set(found.features)
    assert len({case.key for case in found.cases}) == len(found.cases) > 0
