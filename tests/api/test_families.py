import numpy as np

from tests.support.bases import (
    ROUTING,
    all_cases,
    assembly_case,
    ok,
    recommended,
    refused,
    routing_case,
    two_halves,
)


def test_a_definition_can_be_repeated_but_not_changed(api):
    assert [api.post("/families", json=ROUTING).status_code for _ in range(2)] == [201, 200]
    refused(api.post("/families", json=ROUTING | {"kpi": {"penalty": 0.5}}), 422, "kpi.penalty")
    refused(api.post("/families", json=ROUTING | {"explore": 2}), 422, "explore")
    refused(api.post("/families", json=ROUTING | {"features": ["stops"]}), 409, "routing")
    assert [each["name"] for each in ok(api.get("/families"))] == [
        "assembly",
        "assembly-highs",
        "bin-packing",
        "routing",
    ]


def test_only_an_empty_family_can_be_deleted_and_defined_anew(api):
    ok(api.post("/families", json=ROUTING))
    (case,) = ok(api.post("/cases", json=routing_case(1, "a", 1)))["ids"]
    refused(api.delete("/families/routing"), 409, "has cases")
    ok(api.delete(f"/cases/{case}"))
    ok(api.delete("/families/routing"))
    refused(api.post("/recommend", json={"family": "routing", "features": {}}), 404)
    assert ok(api.post("/families", json=ROUTING | {"features": ["size"]}))["features"] == ["size"]


def test_fixed_settings_may_change_the_answer_but_never_name_a_file(api):
    family = {"name": "loose", "features": ["size"], "solver": "gurobi", "fixed": {"mipgap": "0.01"}}
    assert ok(api.post("/families", json=family))["fixed"] == {"MIPGap": 0.01}
    case = {"family": "loose", "features": {"size": 1}, "status": "solved", "kpi": {"runtime": 1}}
    ok(api.post("/cases", json=case | {"configuration": {"MIPGap": 0.01, "Cuts": 0}}))
    assert all_cases(api)[0]["configuration"] == {"Cuts": 0}
    refused(api.post("/cases", json=case | {"configuration": {"MIPGap": 1e-4}}), 422, "MIPGap = 0.01")
    refused(
        api.post("/families", json=family | {"name": "x", "fixed": {"LogFile": "x.log"}}),
        422,
        "fixed.LogFile",
    )


def test_changing_the_fixed_settings_keeps_old_cases_apart(api):
    ok(api.post("/cases", json=assembly_case({"Cuts": 0}, 0.1)))
    ok(api.patch("/families/assembly", json={"fixed": {"Threads": 1, "MIPGap": 0}}))
    ok(api.post("/cases", json=assembly_case({"Cuts": 1}, 5.0)))
    assert [case["conditions"].get("MIPGap") for case in all_cases(api)] == [1e-4, None]
    assert ok(api.post("/recommend", json={"demand": [100, 120, 90], "selector": "nearest"}))[
        "configuration"
    ] == {"Cuts": 1}


def test_pins_and_bans_bind_every_selector(api):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=two_halves()))

    def chosen():
        return {
            recommended(api, 10, selector)["configuration"]["algorithm"]
            for selector in ("auto", "nearest", "hydra")
        }

    ok(api.patch("/families/routing", json={"ban": [{"algorithm": "b"}]}))
    assert "b" not in chosen()
    refused(api.patch("/families/routing", json={"pin": {"algorithm": "b"}}), 409, "banned")
    refused(api.patch("/families/routing", json={"ban": [{"algorithm": "a"}]}), 422, "default")
    assert ok(api.patch("/families/routing", json={"pin": {"algorithm": "z"}}))["status"] == "pinned"
    assert chosen() == {"z"}
    ok(api.patch("/families/routing", json={"unpin": True, "unban": [{"algorithm": "b"}]}))
    assert chosen() == {"b"}


def test_the_status_says_when_production_falls_short(api):
    ok(api.post("/families", json=ROUTING))
    rng = np.random.default_rng(1)

    def produce(count, times):
        sizes = rng.uniform(10, 100, count).tolist()
        runs = [
            routing_case(size, "a", times * size / 10 * rng.lognormal(0, 0.3), source="production")
            for size in sizes
        ]
        ok(api.post("/cases", json=runs))
        return ok(api.get("/families/routing"))

    assert [produce(50, 1)["warnings"] for _ in range(4)] == [[]] * 4
    status = produce(30, 2)
    assert status["status"] == "changed"
    assert "worse than expected" in status["warnings"][0]


def test_a_new_solver_version_shows_and_outweighs_the_old(api):
    def compared(version, faster):
        return [
            assembly_case({"Cuts": cuts}, 1 if cuts == faster else 2, solver_version=version)
            for cuts in (0, 1)
        ]

    ok(api.post("/cases", json=compared("13.0.2", 0) * 2 + compared("14.0.0", 1)))
    status = ok(api.get("/families/assembly"))
    assert (status["status"], "14.0.0" in status["warnings"][0]) == ("changed", True)
    assert ok(api.post("/recommend", json={"demand": [100, 120, 90], "selector": "nearest"}))[
        "configuration"
    ] == {"Cuts": 1}
