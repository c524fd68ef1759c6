"""The pages in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from app.dashboard.wording import percent
from tests.support.processes import Process, Server, run

MODEL = b"Maximize\n value: 3 x + 2 y\nSubject To\n room: x + y <= 4\nGeneral\n x y\nEnd\n"


def drawn(page, chart):
    expect(page.locator(f"#{chart} .main-svg").first).to_be_visible()
    return page.locator(f"#{chart} .chart").evaluate("chart => chart.data")


def recommend(page):
    """What the form sent, once its answer shows."""
    with page.expect_response(lambda response: response.url.endswith("/ui/try")) as answered:
        page.get_by_role("button", name="Recommend").click()
    expect(page.locator("#answer h2")).to_be_visible()
    return answered.value.request.post_data_json


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the keyboard does not reach it")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_campaign_shows_as_it_was_measured(site, visit):
    details = site.campaign["findings"]["details"]
    gain, pairs = details["check"]["gain"], details["check"]["pairs"]
    page = visit(f"{site.url}/", viewport={"width": 360, "height": 700})
    row = page.locator(".family", has_text="lot-sizing")
    expect(row).to_contain_text(f"Verified, 95% interval {percent(gain['low'])} to {percent(gain['high'])}")
    assert fits(page)

    row.get_by_role("link").click()
    expect(page.locator("#saving .figure")).to_have_text(percent(gain["mean"]))
    better, worse = drawn(page, "pairs")
    assert sorted(better["y"] + worse["y"]) == sorted(pair["tuned"] for pair in pairs)
    assert len(worse["y"]) == sum(pair["tuned"] > pair["default"] for pair in pairs)
    estimated, measured = drawn(page, "progress")
    assert estimated["y"] == [point["gain"] for point in details["trajectory"]]
    assert measured["y"] == [gain["mean"]]
    assert drawn(page, "map")[0]["x"]
    expect(page.get_by_role("row", name="Oracle")).to_be_visible()
    assert fits(page)


def test_names_stay_text(site, marked, markup, visit):
    page = visit(f"{site.url}/ui/family?name={marked}")
    # These arrive by themselves, once they have been computed.
    assert len(drawn(page, "choices")[0]["x"]) == 4
    assert [len(trace["x"]) for trace in drawn(page, "map")] == [20, 20]
    expect(page.locator("#served")).to_contain_text(f"{markup} = left{markup}")
    expect(page.locator("#saving")).to_contain_text("Estimated")
    expect(page.locator("#set-aside")).to_contain_text(f"{markup} = wrong")
    expect(page.locator("#pairs .xtitle")).to_have_text(f"Default: cost{markup}")
    for chart in ("map", "pairs"):
        page.locator(f"#{chart} .scatterlayer .point").first.hover(force=True)
        expect(page.locator(f"#{chart} .hovertext")).to_contain_text(markup)
    assert not page.locator("main img, main a[href='/']").count()

    page.get_by_role("link", name="Try a recommendation").click()
    page.get_by_label(f"size{markup}").fill("3")
    page.get_by_label(f"kind{markup}").fill(markup)
    assert recommend(page)["features"] == {f"size{markup}": 3, f"kind{markup}": markup}
    expect(page.locator("#answer")).to_contain_text(f"2{markup}")
    assert json.loads(page.locator("[data-tool=JSON] pre").inner_text()) == {markup: f"left{markup}"}
    assert not page.locator("main img, main a[href='/']").count()

    page.get_by_label(f"size{markup}").fill("")
    page.get_by_label(f"kind{markup}").fill("12")
    assert recommend(page)["features"] == {f"size{markup}": None, f"kind{markup}": "12"}


def test_the_report_needs_no_server(site, marked, markup, visit, tmp_path):
    run(None, "evaluate", "--family", marked, "--report", tmp_path / "report.html", TUNEBASE_URL=site.url)
    page = visit((tmp_path / "report.html").as_uri(), offline=True, color_scheme="dark")
    assert all(drawn(page, chart) for chart in ("choices", "pairs", "map"))
    expect(page.locator("#served")).to_contain_text(markup)
    assert not page.locator("a, button, form, [src], link:not([rel=icon])").count()


def test_every_kind_of_instance_can_be_tried(site, visit):
    site.http.post("/families", json={"name": "files", "solver": "highs"}).raise_for_status()
    page = visit(f"{site.url}/ui/try", refusals=[422], viewport={"width": 360, "height": 700})
    page.get_by_label("p1").fill("95")
    assert recommend(page) == {"family": "assembly", "demand": [112, 95, 112]}
    assert fits(page)

    page.get_by_role("link", name="bin-packing").click()
    page.get_by_label("Item lengths").fill("40, 12\n500")
    page.get_by_role("button", name="Recommend").click()
    expect(page.get_by_role("alert")).to_contain_text("items.2: An item of 500")
    page.get_by_label("Capacity").fill("600")
    assert recommend(page) == {"family": "bin-packing", "items": [40, 12, 500], "capacity": 600}

    page.get_by_role("link", name="files").click()
    page.get_by_label("Model file").set_input_files(
        {"name": "a b.lp", "mimeType": "text/plain", "buffer": MODEL}
    )
    assert site.http.get(f"/models/{recommend(page)['model']}").json()["features"]["columns"] == 2


def test_settings_are_copied_by_keyboard_alone(site, visit):
    page = visit(f"{site.url}/ui/try?family=lot-sizing", permissions=["clipboard-read"])
    tab_to(page, page.get_by_role("button", name="Recommend"))
    with page.expect_request("**/ui/try") as sent:
        page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_be_focused()
    tab_to(page, page.get_by_role("radio", name="Pyomo"))
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    tab_to(page, page.get_by_role("button", name="Copy the settings for highspy"))
    page.keyboard.press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    served = site.http.post("/recommend?format=highspy", json=sent.value.post_data_json).text.splitlines()
    assert set(copied) == {*served, 'highs.setOptionValue("threads", 1)'}


def test_a_job_is_started_followed_and_cancelled(site, visit):
    page = visit(f"{site.url}/ui/jobs?family=assembly-highs", refusals=[422])
    expect(page.locator(".job", has_text="lot-sizing")).to_contain_text(site.campaign["findings"]["summary"])
    page.get_by_label("Method").select_option("gurobi-tuner")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#start .problem")).to_contain_text("Only Gurobi has a tuner")

    page.get_by_label("Method").select_option("campaign")
    page.get_by_label("Budget in").fill("600")
    page.keyboard.press("Enter")
    job = page.locator(".job", has_text="assembly-highs")
    expect(job.locator(".badge")).to_have_text("Queued")
    expect(page.locator("#no-worker")).to_contain_text("tunebase worker")
    expect(job).to_be_focused()
    page.get_by_label("Budget in").fill("77")
    tab_to(page, job.get_by_role("button", name="Cancel"))
    with Process(site.database, "worker"):
        expect(job.locator(".badge")).to_have_text("Running")
        assert "Wait for the job that is running" in site.http.get("/ui/family?name=assembly-highs").text
        # Neither the focus nor what was typed has been lost to the updates.
        expect(page.get_by_label("Budget in")).to_have_value("77")
        page.keyboard.press("Enter")
        expect(job.locator(".badge")).to_have_text("Cancelled")
    (stored,) = site.http.get("/jobs", params={"family": "assembly-highs"}).json()
    assert (stored["status"], stored["budget"]) == ("cancelled", 600)
    expect(job.get_by_role("button", name="Resume")).to_be_visible()


def test_a_token_is_the_password_and_its_role_holds(sqlite, visit):
    token = run(sqlite, "token", "create", "planner").stdout.strip()
    with Server(sqlite) as server:
        for path in ("/", "/ui/jobs", "/ui/try", "/ui/family?name=assembly", "/families/assembly/report"):
            assert server.http.get(path).status_code == 401
        login = {"username": "", "password": token}
        page = visit(f"{server.url}/ui/jobs", refusals=[403], http_credentials=login)
        expect(page.get_by_text("No job has been started")).to_be_visible()
        page.get_by_role("button", name="Start", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("needs a token with the role admin")
        page.get_by_role("link", name="Families").click()
        expect(page.get_by_role("heading", name="Nothing has been tuned yet")).to_be_visible()
        page.close()


def test_the_api_docs_work_offline(site, visit):
    page = visit(f"{site.url}/docs")
    operation = page.locator(".opblock-post", has=page.locator("[data-path='/recommend']"))
    operation.get_by_role("button").first.click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table tbody")).to_contain_text(
        re.compile('^200.*"basis"', re.S)
    )
