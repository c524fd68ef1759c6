import gurobipy
import pytest

from tests.support.bases import ROUTING, assembly_case, ok, recommended, refused, routing_case, two_halves


def nearest(api, demand=(100, 120, 90)):
    return ok(api.post("/recommend", json={"demand": list(demand), "selector": "nearest"}))


def test_an_empty_base_answers_with_the_default_and_says_so(api):
    answer = ok(api.post("/recommend", json={"demand": [100, 120, 90]}))
    assert (answer["configuration"], answer["basis"], answer["neighbours"]) == ({}, "default", [])
    assert "no usable run" in answer["reason"]


def test_nearest_follows_each_case_and_explains_itself(api):
    ok(api.post("/cases", json=[assembly_case({}, 2.0), assembly_case({"Cuts": 0}, 1.0)]))
    assert nearest(api, (101, 120, 90))["configuration"] == {"Cuts": 0}
    ok(api.post("/cases", json=assembly_case({"Cuts": 1}, 3.0, demand=[101, 120, 90], instance="week-12")))
    answer = nearest(api, (101, 120, 90))
    assert (answer["configuration"], answer["basis"], answer["warnings"]) == ({"Cuts": 1}, "per-instance", [])
    assert [(n["instance"], n["distance"] > 0, n["kpi"]) for n in answer["neighbours"]] == [
        ("week-12", False, 3),
        (None, True, 1),
    ]
    assert "far outside" in nearest(api, (900, 120, 90))["warnings"][0]


@pytest.mark.parametrize(
    "short",
    [
        {"status": "timeout"},
        {"status": "failed"},
        {"status": "interrupted"},
        {"status": "infeasible"},
        {"conditions": {"MIPGap": 0.5}},
        {"conditions": {"Threads": 16}},
        {"solver_version": "9.1.2"},
    ],
    ids=str,
)
def test_a_run_never_wins_by_being_short_or_unlike(api, short):
    ok(api.post("/cases", json=assembly_case({"Cuts": 1}, 5.0, solver_version="14.0.0")))
    ok(api.post("/cases", json=assembly_case({"Cuts": 0}, 0.01) | short))
    assert nearest(api)["configuration"] == {"Cuts": 1}


def test_a_wrong_optimum_sets_its_configuration_aside_until_it_is_deleted(api):
    def run(configuration, work, objective):
        return assembly_case(configuration, kpi={"work": work, "objective": objective})

    ids = ok(
        api.post(
            "/cases", json=[run({}, 2, 10664.3), run({"Cuts": 1}, 1, 10664.9), run({"Cuts": 0}, 0.1, 10900)]
        )
    )["ids"]
    ok(api.post("/cases", json=assembly_case({"Cuts": 0}, demand=[84, 84, 84])))
    (aside,) = ok(api.get("/families/assembly"))["set_aside"]
    assert (aside["configuration"], "10900" in aside["reason"]) == ({"Cuts": 0}, True)
    assert nearest(api, (84, 84, 84))["configuration"] == {"Cuts": 1}
    ok(api.delete(f"/cases/{ids[2]}"))
    assert nearest(api, (84, 84, 84))["configuration"] == {"Cuts": 0}


def test_equal_features_do_not_make_optima_comparable(api):
    ok(api.post("/families", json=ROUTING))
    ok(
        api.post(
            "/cases",
            json=[routing_case(1, name, 1, kpi={"runtime": 1, "objective": ord(name)}) for name in "ab"],
        )
    )
    assert ok(api.get("/families/routing"))["set_aside"] == []


def test_gurobi_reads_the_prm_format(api, tmp_path):
    ok(api.post("/cases", json=assembly_case({"Cuts": 0, "Heuristics": 0.001})))
    body = {"demand": [100, 120, 90], "selector": "nearest"}
    (tmp_path / "x.prm").write_text(api.post("/recommend?format=prm", json=body).text)
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.Model(env=env) as model:
        model.read(str(tmp_path / "x.prm"))
        assert (model.Params.Cuts, model.Params.Heuristics) == (0, 0.001)


def test_each_selector_learns_from_posted_cases(api):
    ok(api.post("/families", json=ROUTING))
    ok(api.post("/cases", json=two_halves()))
    for selector in ("auto", "nearest", "hydra", "nearest-portfolio", "knn"):
        instances = [{"features": {"vans": 5, "stops": stops}} for stops in (10, 90)]
        body = {"family": "routing", "selector": selector, "wait": True, "instances": instances}
        answers = ok(api.post("/recommend/batch", json=body))["recommendations"]
        assert [answer["configuration"]["algorithm"] for answer in answers] == ["b", "c"], selector
    gain = recommended(api, 10)["expected"]["gain"]
    assert gain["low"] < 0.6 < gain["high"]
    scores = {
        score["name"]: score for score in ok(api.get("/families/routing/evaluation?selector=auto"))["scores"]
    }
    assert scores["auto"]["gain"]["mean"] > scores["family-best"]["gain"]["mean"]


def test_categories_unknowns_and_a_kpi_to_maximise(api):
    ok(api.post("/families", json=ROUTING | {"default": None, "kpi": {"direction": "max"}}))
    runs = [
        ("north", "a", 1),
        ("north", "b", 2),
        ("south", "a", 9),
        ("south", "b", 2),
        (3, "c", 0),
        (3, "a", 0.5),
    ]
    ok(api.post("/cases", json=[routing_case(*run) for run in runs]))
    assert [
        recommended(api, depot, "nearest")["configuration"]["algorithm"] for depot in ("north", "south")
    ] == ["b", "a"]
    assert recommended(api, "south", "nearest")["neighbours"][0]["features"] == {"stops": "south", "vans": 5}
    for selector in ("nearest", "auto"):
        unknown = recommended(api, None, selector, features={"stops": None, "vans": None})
        assert (unknown["basis"], unknown["neighbours"]) == ("family-best", [])


def test_bad_questions_name_the_field(api):
    ok(api.post("/families", json=ROUTING))
    refused(api.post("/recommend", json={}), 422, "demand")
    refused(api.post("/recommend", json={"demand": [1, 2, 3], "selector": "hidra"}), 422, "'hydra'")
    refused(
        api.post("/recommend", json={"family": "routing", "features": {"stop": 1, "vans": 1}}), 422, "'stops'"
    )
    refused(
        api.post("/recommend", json={"family": "routing", "features": {"stops": 1}}), 422, "features.vans"
    )
    refused(api.post("/recommend?format=pdf", json={"demand": [1, 2, 3]}), 422, "format")
    instances = [{"demand": [1, 2, 3]}, {"demand": [1, -2, 3]}]
    refused(api.post("/recommend/batch", json={"instances": instances}), 422, "instances.1.demand.1")


def test_exploration_is_off_by_default_and_keeps_to_its_share(api):
    ok(api.post("/families", json=ROUTING | {"explore": 0.3}))
    ok(api.patch("/families/routing", json={"candidates": [{"algorithm": "b"}]}))
    body = {"family": "routing", "instances": [{"features": {}}] * 2000}
    assert not any(
        answer["exploration"] for answer in ok(api.post("/recommend/batch", json=body))["recommendations"]
    )
    answers = ok(api.post("/recommend/batch", json=body | {"explore": True}))["recommendations"]
    tried = [answer for answer in answers if answer["configuration"] == {"algorithm": "b"}]
    assert 100 < len(tried) < 730
    assert {answer["exploration"] for answer in tried} == {"candidate"}
