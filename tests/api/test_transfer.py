import json
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from app.cli import in_process
from app.domain.case import Status
from app.settings import Settings
from tests.support.bases import (
    ROUTING,
    all_cases,
    assembly_case,
    knapsacks,
    ok,
    recommended,
    refused,
    routing_case,
)


def imported(*cases):
    return [{name: value for name, value in case.items() if name != "family"} for case in cases]


def test_an_import_is_stored_and_withdrawn_as_a_whole(api):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=routing_case(1, "a", 5)))
    before = ok(api.get("/families/routing"))
    cases = imported(routing_case(1, "b", 1, key="1"), routing_case(9, "b", 1, key="2"))
    body = {"name": "bad.csv", "family": "routing", "cases": cases, "candidates": [{"algorithm": "c"}]}
    done = ok(api.post("/imports", json=body))
    assert (done["stored"], ok(api.post("/imports", json=body))["id"]) == (2, None)
    assert recommended(api, 1, "nearest")["configuration"] == {"algorithm": "b"}
    ok(api.delete(f"/imports/{done['id']}"))
    assert recommended(api, 1, "nearest")["configuration"] == {"algorithm": "a"}
    assert ok(api.get("/families/routing")) | {"version": 0} == before | {"version": 0}
    assert ok(api.get("/imports")) == []


def test_a_bad_row_is_named_by_its_line_and_not_even_the_family_is_stored(api):
    for fault, status in (({"kpi": {}}, 422), ({"seed": "x"}, 422), ({"instance": "same"}, 409)):
        cases = imported(
            routing_case(1, "a", 1, instance="same"), routing_case(2, "a", 1, origin="runs.csv:3") | fault
        )
        refused(
            api.post("/imports", json={"name": "runs.csv", "family": ROUTING, "cases": cases}),
            status,
            "runs.csv:3: ",
        )
        refused(api.get("/families/routing"), 404)


def test_a_base_moves_whole_from_sqlite(api, tmp_path):
    with in_process.client(Settings(database_url=f"sqlite:///{tmp_path / 'source.db'}")) as source:
        models = knapsacks(source, count=2)
        ok(source.post("/jobs", json={"family": "knapsacks", "budget": 1, "instances": models}))
        ok(
            source.post(
                "/cases", json=[assembly_case({"Cuts": 0}), assembly_case({"Cuts": 0}, solver_version="14.0")]
            )
        )
        ok(
            source.post(
                "/imports", json={"name": "x", "family": ROUTING, "cases": imported(routing_case(1, "b", 1))}
            )
        )
        ok(
            source.patch(
                "/families/assembly", json={"ban": [{"Cuts": 1}], "explore": 0.05, "fixed": {"Threads": 2}}
            )
        )
        export = source.get("/export").content
        assert ok(source.post("/restore", content=export))["stored"] == 0
    assert [ok(api.post("/restore", content=export))["stored"] for _ in range(2)] == [3, 0]
    assert api.get("/export").content == export


def test_a_cut_or_edited_export_stores_nothing(api, tmp_path):
    with in_process.client(Settings(database_url=f"sqlite:///{tmp_path / 'source.db'}")) as source:
        ok(source.post("/cases", json=assembly_case({"Cuts": 0})))
        export = source.get("/export").content
    refused(api.post("/restore", content=b"".join(export.splitlines(True)[:-1])), 422, "cut short")
    refused(api.post("/restore", content=export.replace(b'"Cuts":0', b'"LogFile":"x"')), 422, "LogFile")
    refused(api.post("/restore", content=export.replace(b'"format":1', b'"format":2')), 422, "newer")
    assert all_cases(api) == []


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=8)
NUMBER = st.floats(0, 1e100)
VALUE = st.none() | NUMBER | TEXT
CASES = st.fixed_dictionaries(
    {
        "family": st.just("routing"),
        "features": st.fixed_dictionaries({"stops": VALUE, "vans": VALUE}),
        "configuration": st.dictionaries(TEXT, VALUE | st.booleans(), max_size=2),
        "status": st.sampled_from(Status),
        "kpi": st.fixed_dictionaries({"runtime": NUMBER}, optional={"objective": NUMBER}),
    },
    optional={
        "seed": st.integers(-(2**62), 2**62),
        "machine": TEXT,
        "solver_version": TEXT,
        "warnings": st.lists(TEXT, max_size=2),
    },
)


@settings(max_examples=12)
@given(st.lists(CASES, max_size=8))
def test_export_then_import_changes_no_case(cases):
    with TemporaryDirectory() as folder:
        first, second = (
            in_process.client(Settings(database_url=f"sqlite:///{folder}/{name}")) for name in "ab"
        )
        with first as source, second as target:
            ok(source.post("/families", json=ROUTING))
            ok(source.post("/cases", json=cases))
            ok(target.post("/restore", content=source.get("/export").content))
            assert json.dumps(all_cases(target)) == json.dumps(all_cases(source))
            assert [case["features"] for case in all_cases(target)] == [case["features"] for case in cases]
