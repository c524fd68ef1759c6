import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.dashboard.chromium import launched
from tests.support.processes import Process, Server
from tests.support.waiting import until

EXAMPLE = Path(__file__).parents[2] / "examples" / "lot-sizing"
# Only a failing test waits this long.
PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser(needs):
    """Playwright runs an event loop in this thread, and the in-process client needs that to have ended."""
    with launched(needs(shutil.which("chromium"), "Chromium")) as running:
        yield running


def verified_campaign(http):
    """Its runs are timed, so on a noisy machine it may have to be extended."""
    order = {"family": "lot-sizing", "budget": 2, "sample": 16, "seed": 1}
    path = f"/jobs/{http.post('/jobs', json=order).json()['id']}"
    for _ in range(6):
        until(lambda: http.get(path).json()["finished"], 600)
        if (job := http.get(path).json())["findings"]["verified"]:
            return job
        http.post(f"{path}/resume", json={"budget": 2}).raise_for_status()
    pytest.fail(job["findings"]["summary"])


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A server on which the lot-sizing plug-in has been tuned by a real campaign."""
    folder = tmp_path_factory.mktemp("site")
    (metadata := folder / "lots-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: lots\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[tunebase.families]\nlot-sizing = tunebase_lot_sizing:LotSizing\n"
    )
    shutil.copy(EXAMPLE / "tunebase_lot_sizing.py", folder)
    database = f"sqlite:///{folder / 'tunebase.db'}"
    with Server(database, PYTHONPATH=str(folder)) as server:
        with Process(database, "worker", PYTHONPATH=str(folder)):
            server.campaign = verified_campaign(server.http)
        yield server


@pytest.fixture(scope="package")
def markup():
    """Shows as more or less than itself wherever it is taken for HTML, by a page or by Plotly."""
    return '<b>x</b><a href="/">&amp;</a></script><img src=x>'


@pytest.fixture(scope="package")
def marked(site, markup):
    """A family with markup in every name. `left` suits small instances, and `wrong` finds other optima."""
    kpi, size, kind = f"cost{markup}", f"size{markup}", f"kind{markup}"
    family = {
        "name": "marked up",
        "features": [size, kind],
        "default": {markup: "plain"},
        "kpi": {"name": kpi},
    }
    site.http.post("/families", json=family).raise_for_status()
    cases, random = [], np.random.default_rng(0)
    for number in range(40):
        costs = {
            "plain": 5,
            f"left{markup}": 1 if number < 20 else 9,
            "right": 9 if number < 20 else 1,
            "wrong": 1,
        }
        for name, cost in costs.items():
            measured = {kpi: cost * random.uniform(0.9, 1.1), "objective": 9 if name == "wrong" else 7}
            cases.append(
                {"family": "marked up", "instance": f"{number}{markup}", "configuration": {markup: name}}
                | {"features": {size: number, kind: [markup, "12"][number % 2]}}
                | {"status": "solved", "kpi": measured}
            )
    site.http.post("/cases", json=cases).raise_for_status()
    return family["name"]


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails if the page logs an error or asks another origin for anything."""
    contexts, troubles = [], []

    def opened(url, refusals=(), **options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page, own = context.new_page(), ("data:", "blob:", "/".join(url.split("/")[:3]) + "/")
        expected = [f"status of {status}" for status in refusals]

        def logged(message):
            if message.type == "error" and not any(text in message.text for text in expected):
                troubles.append(message.text)

        page.on("console", logged)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or troubles.append(request.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not troubles
