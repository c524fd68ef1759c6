"""What the pages claim, without a browser."""

import html
import json
import re
import subprocess
import sys

import pytest

from app.cli import in_process
from app.settings import Settings

CHEAP = "import sys, app.dashboard; assert not {'sklearn', 'plotly', 'jinja2', 'pandas'} & sys.modules.keys()"


@pytest.fixture
def api(sqlite):
    with in_process.client(Settings(database_url=sqlite)) as client:
        yield client


def words(response):
    content = response.raise_for_status().text.partition("<main")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", content)).split())


def figure(response, name):
    return json.loads(html.unescape(re.search(f'"{name}-caption" data-figure="([^"]*)"', response.text)[1]))


def fill(api, results, features=lambda number: {"size": number}, direction="min"):
    """`results` gives each way's score on each instance."""
    family = {"name": "f", "features": list(features(0)), "default": {"way": "usual"}}
    api.post("/families", json=family | {"kpi": {"name": "score", "direction": direction}}).raise_for_status()
    cases = [
        {"family": "f", "instance": f"day {number}", "features": features(number), "status": "solved"}
        | {"configuration": {"way": way}, "kpi": {"score": score}}
        for way, scores in results.items()
        for number, score in enumerate(scores)
    ]
    api.post("/cases", json=cases).raise_for_status()
    return api.get("/families/f/report")


def test_importing_it_is_cheap():
    subprocess.run([sys.executable, "-c", CHEAP], check=True)


def test_an_empty_family_says_what_to_do(api):
    for path in ("/ui/family?name=assembly", "/families/assembly/report"):
        assert "Nothing measured yet" in words(api.get(path))
        assert "tunebase tune --family assembly" in words(api.get(path))
    assert "script-src 'self';" in api.get("/").headers["content-security-policy"]


def test_a_job_with_no_worker_asks_for_one(api):
    api.post("/jobs", json={"family": "assembly-highs", "sample": 1}).raise_for_status()
    assert "Start one: tunebase worker" in words(api.get("/ui/family?name=assembly-highs"))


def test_a_wrong_name_is_not_found(api):
    for path in ("/ui/family?name=<i>", "/ui/try?family=<i>"):
        response = api.get(path)
        assert response.status_code == 404
        assert "&lt;i&gt;" in response.text and "<i>" not in response.text
    assert api.get("/ui/assets/nothing.js").status_code == 404


@pytest.mark.parametrize(
    ("direction", "good", "bad", "claim"), [("min", 5, 11, "less"), ("max", 15, 9, "more")]
)
def test_slowdowns_show_whichever_way_is_better(api, direction, good, bad, claim):
    report = fill(
        api, {"usual": [10] * 20, "new": [good] * 19 + [bad]}, lambda number: {"size": 1}, direction
    )
    assert f"47% {claim} score than the default Estimated" in words(report)
    assert "Worse than the default on 1 of 20 instances" in words(report)
    assert figure(report, "pairs")["data"][1]["y"] == [bad]


def test_no_saving_is_claimed_for_luck_a_pin_or_a_ban(api):
    report = fill(api, {"usual": [10] * 12, "even": [9, 11] * 6, "fast": [5] * 12})
    assert "50% less score" in words(report)
    api.patch("/families/f", json={"ban": [{"way": "fast"}]}).raise_for_status()
    banned = words(api.get("/families/f/report"))
    assert "No proven saving" in banned and "way = fast An operator banned it" in banned
    api.patch("/families/f", json={"pin": {"way": "even"}}).raise_for_status()
    assert "Not measured" in words(api.get("/families/f/report"))


@pytest.mark.parametrize(
    ("features", "instances"), [({}, 1), ({"size": None}, 1), ({"kind": "a", "size": 1}, 3)]
)
def test_instances_that_do_not_differ_have_no_map(api, features, instances):
    report = fill(api, {"usual": [0] * instances}, lambda number: features)
    assert "This needs three instances whose features differ" in words(report)
    assert "Recommend" in words(api.get("/ui/try?family=f"))


def test_two_features_are_the_maps_axes(api):
    drawn = figure(fill(api, {"usual": [1] * 4}, lambda number: {"stops": number, "vans": 7 * number}), "map")
    assert drawn["layout"]["yaxis"]["title"]["text"] == "vans"
    assert sorted(drawn["data"][0]["y"]) == [0, 7, 14, 21]


def test_a_missing_plug_in_does_not_hide_the_other_families(site):
    with in_process.client(Settings(database_url=site.database)) as api:
        shown = words(api.get("/"))
    assert "Install the plug-in" in shown and "assembly-highs" in shown


def test_an_evaluation_that_fails_says_so(api, monkeypatch):
    def out_of_memory(*_):
        raise MemoryError

    fill(api, {"usual": [10] * 6, "fast": [5] * 6})
    assert "failed" not in words(api.get("/ui/family?name=f"))
    monkeypatch.setattr("app.evaluation.evaluate", out_of_memory)
    case = {"family": "f", "features": {"size": 9}, "configuration": {"way": "fast"}, "kpi": {"score": 5}}
    api.post("/cases", json=case | {"status": "solved"}).raise_for_status()
    with pytest.raises(MemoryError):
        api.get("/families/f/report")
    assert "Computing the latest figures failed" in words(api.get("/ui/family?name=f"))
