import pytest

from tests.support.bases import ROUTING, all_cases, assembly_case, ok, refused, routing_case


def count(api, family="assembly"):
    status = ok(api.get(f"/families/{family}"))
    return status["cases"], status["instances"]


def test_spellings_of_one_configuration_are_one(api):
    spellings = [{"cuts": 0}, {"Cuts": "0"}, {"CUTS": 0.0, "Presolve": -1, "MIPGap": 1e-4, "OutputFlag": 0}]
    ok(api.post("/cases", json=[assembly_case(spelling) for spelling in spellings]))
    assert [case["configuration"] for case in all_cases(api)] == [{"Cuts": 0}] * 3
    assert count(api) == (3, 1)


def test_limits_seeds_and_threads_are_conditions_not_configuration(api):
    ok(api.post("/cases", json=assembly_case({"Cuts": 1, "Seed": 7, "WorkLimit": 2, "Threads": 4})))
    (case,) = all_cases(api)
    assert (case["configuration"], case["seed"], case["cutoff"]) == ({"Cuts": 1}, 7, 2)
    assert case["conditions"] == {"Threads": 4, "WorkLimit": 2}


BAD = [
    ({"demand": [100, -1, 90]}, 422, "demand.1"),
    ({"demand": [100, 1.5, 90]}, 422, "demand.1"),
    ({"demand": [100, "many", 90]}, 422, "demand.1"),
    ({"demand": [100, 120]}, 422, "demand"),
    ({"demand": None}, 422, "demand"),
    ({"items": [1]}, 422, "items"),
    ({"family": "asembly"}, 404, "Did you mean 'assembly'"),
    ({"configuration": {"CutPases": 1}}, 422, "Did you mean 'CutPasses'"),
    ({"configuration": {"Cuts": 9}}, 422, "configuration.Cuts"),
    ({"configuration": {"Cuts": 1.7}}, 422, "whole number"),
    ({"configuration": {"Cuts": 1, "cuts": 2}}, 422, "twice"),
    ({"configuration": {"Cuts": [1]}}, 422, "configuration.Cuts"),
    ({"configuration": {"MIPGap": 0.1}}, 422, "`fixed`"),
    ({"configuration": {"ResultFile": "x.sol"}}, 422, "configuration.ResultFile"),
    ({"conditions": {"WLSSecret": "hunter2"}}, 422, "conditions.WLSSecret"),
    ({"kpi": {"runtime": 1}}, 422, "kpi.work"),
    ({"kpi": {"work": -1}}, 422, "kpi.work"),
    ({"status": "fine"}, 422, "status"),
    ({"key": "a\0b"}, 422, "key"),
    ({"seed": 2**70}, 422, "seed"),
    ({"data": {"n": 2**70}}, 422, "data"),
    ({"sead": 1}, 422, "sead"),
]


def test_bad_input_names_the_field_and_stores_nothing(api):
    for change, status, word in BAD:
        response = api.post("/cases", json=[assembly_case({}), assembly_case({}) | change])
        refused(response, status, word)
        assert "hunter2" not in response.text
    assert count(api) == (0, 0)


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e999"])
def test_a_number_that_is_not_finite_is_refused_by_name(api, number):
    body = f'{{"demand": [1, 2, 3], "configuration": {{}}, "status": "solved", "kpi": {{"work": {number}}}}}'
    refused(api.post("/cases", content=body, headers={"content-type": "application/json"}), 422, "kpi.work")


def test_a_key_stores_one_case_even_after_the_solver_version_moves_on(api):
    first = ok(api.post("/cases", json=[assembly_case({}, key="k")] * 2))
    ok(api.post("/cases", json=assembly_case({}, solver_version="14.0.1")))
    again = ok(api.post("/cases", json=assembly_case({}, key="k")))
    assert (first["stored"], again["stored"], again["ids"]) == (1, 0, first["ids"][:1])
    refused(
        api.post("/cases", json=[assembly_case({"Cuts": 0}), assembly_case({}, 2.0, key="k")]), 409, "1.key"
    )
    assert count(api) == (2, 1)


def test_a_batch_over_two_families_is_all_or_nothing(api):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=routing_case(1, "a", 1, instance="monday")))
    clash = routing_case(2, "a", 1, instance="monday")
    refused(api.post("/cases", json=[assembly_case({}), clash]), 409, "monday")
    assert (count(api), count(api, "routing")) == ((0, 0), (1, 1))


def test_an_instance_known_by_name_takes_its_features_later(api):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=routing_case(1, "a", 0, instance="monday", features=None)))
    ok(api.post("/cases", json=routing_case(7, "b", 1, instance="monday")))
    assert [case["features"]["stops"] for case in all_cases(api)] == [7, 7]


def test_paging_and_deleting(api):
    ids = ok(api.post("/cases", json=[assembly_case({}, demand=[n, n, n]) for n in range(5)]))["ids"]
    ok(api.delete(f"/cases/{ids[-1]}"))
    refused(api.delete(f"/cases/{ids[-1]}"), 404)
    first = ok(api.get("/cases", params={"limit": 2}))
    second = ok(api.get("/cases", params={"limit": 2, "after": first["next"]}))
    assert [case["id"] for case in first["cases"] + second["cases"]] == ids[:4]
    assert second["next"] is None
    assert count(api) == (4, 4)
    assert ok(api.post("/cases", json=assembly_case({})))["ids"][0] > ids[-1]
