"""Small families and cases."""

import numpy as np

from app.families.lp import LpWriter

ROUTING = {
    "name": "routing",
    "features": ["stops", "vans"],
    "default": {"algorithm": "a"},
    "kpi": {"cutoff": 100},
}


def routing_case(stops, algorithm, runtime, **more):
    case = {
        "family": "routing",
        "features": {"stops": stops, "vans": 5},
        "configuration": {"algorithm": algorithm},
    }
    return case | {"status": "solved", "kpi": {"runtime": runtime}} | more


def two_halves(count=60):
    """`b` is fastest below 50 stops and `c` above."""
    rng = np.random.default_rng(0)
    return [
        routing_case(stops, algorithm, (4 if algorithm == "bc"[stops >= 50] else 10) * rng.lognormal(0, 0.1))
        for stops in np.linspace(0, 100, count).round(2).tolist()
        for algorithm in "abc"
    ]


def assembly_case(configuration, work=1.0, **more):
    return {
        "demand": [100, 120, 90],
        "configuration": configuration,
        "status": "solved",
        "kpi": {"work": work},
    } | more


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refused(response, status, *words):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    for word in words:
        assert word in response.json()["detail"]


def recommended(api, stops, selector="auto", **more):
    body = {"family": "routing", "features": {"stops": stops, "vans": 5}, "selector": selector, "wait": True}
    return ok(api.post("/recommend", json=body | more))


def all_cases(api, **query):
    found, after = [], 0
    while after is not None:
        page = ok(api.get("/cases", params={"after": after, "limit": 10_000, **query}))
        found, after = found + page["cases"], page["next"]
    return found


def knapsack(seed, items=30):
    """A model that takes a few hundredths of a second."""
    rng, lp = np.random.default_rng(seed), LpWriter()
    weights = rng.integers(10, 100, (2, items))
    names = [lp.variable(f"x{n}", -int(weights[:, n].mean() + rng.integers(30))) for n in range(items)]
    for row in weights:
        lp.row(zip(row.tolist(), names, strict=True), "<=", int(row.sum() / 2))
    return lp.file().content


def knapsacks(api, solver="highs", count=6):
    """Creates the family `knapsacks`, and gives its instances as a job takes them."""
    kpi = {"name": "cpu" if solver == "highs" else "work", "cutoff": 5}
    ok(
        api.post(
            "/families", json={"name": "knapsacks", "solver": solver, "fixed": {"threads": 1}, "kpi": kpi}
        )
    )
    return [{"model": ok(api.post("/models", content=knapsack(seed)))["id"]} for seed in range(count)]
