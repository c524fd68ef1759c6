"""Times each page of the dashboard on a family of 100,000 synthetic cases."""

import time
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from tests.support.processes import Server

INSTANCES, CONFIGURATIONS, FEATURES, BATCH, REPEATS = 20_000, 5, 20, 5000, 30
NAMES = [f"feature {number}" for number in range(FEATURES)]
FAMILY = {"name": "large", "features": NAMES, "default": {"way": 0}, "kpi": {"cutoff": 600}}
PAGES = ("/", "/ui/family?name=large", "/ui/jobs", "/ui/try?family=large")


def cases() -> list[dict]:
    """The best configuration depends on the features, so that there is a per-instance choice to map."""
    random = np.random.default_rng(0)
    features = random.normal(size=(INSTANCES, FEATURES))
    runtimes = np.exp(0.5 * features[:, :CONFIGURATIONS] + random.normal(2, 0.2, (INSTANCES, CONFIGURATIONS)))
    return [
        {"family": "large", "instance": f"day {number}", "features": dict(zip(NAMES, row, strict=True))}
        | {"configuration": {"way": way}, "status": "solved", "kpi": {"runtime": runtime}}
        for number, row in enumerate(features.tolist())
        for way, runtime in enumerate(runtimes[number].tolist())
    ]


def measure(http: httpx.Client, title: str) -> None:
    print(title)
    for page in PAGES:
        times = [1000 * http.get(page).raise_for_status().elapsed.total_seconds() for _ in range(REPEATS)]
        print(f"  {page:24} median {np.median(times):4.0f} ms, slowest {max(times):4.0f} ms", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/tunebase.db") as server:
        server.http.post("/families", json=FAMILY).raise_for_status()
        every = cases()
        for start in range(0, len(every), BATCH):
            server.http.post("/cases", json=every[start : start + BATCH]).raise_for_status()
        began = time.perf_counter()
        measure(server.http, f"{len(every):,} cases, from the first request, while selectors are fitted:")
        server.http.get("/families/large/report", timeout=None).raise_for_status()
        measure(server.http, f"With every chart, which took {time.perf_counter() - began:.0f} s to compute:")


if __name__ == "__main__":
    main()
