"""Every other endpoint and command, on a small base and a large one. Each is timed once, cold."""

import sys
import time
from collections.abc import Callable
from functools import partial

from benchmarks.service.bases import copy_of
from tests.support.bases import ROUTING, assembly_case, knapsack, ok
from tests.support.processes import Server, run

READS = (
    "/families",
    "/families/assembly",
    "/cases?family=assembly",
    "/jobs",
    "/imports",
    "/metrics",
    "/openapi.json",
)
HEAVY = ("/families/assembly/evaluation", "/families/assembly/cases.csv", "/export")


def actions(server: Server) -> dict[str, Callable[[], object]]:
    http, kept = server.http, {}
    remote, local = partial(run, None, TUNEBASE_URL=server.url), partial(run, server.database)
    imported = {"name": "x", "family": "assembly", "cases": [assembly_case({"Cuts": 3})]}

    def get(path: str) -> None:
        kept[path] = http.get(path).raise_for_status().content

    return {
        "tunebase --help": lambda: remote("--help"),
        "tunebase recommend, with a server": lambda: remote("recommend", "--demand", "100,120,90"),
        "tunebase family list, with a server": lambda: remote("family", "list"),
        "tunebase recommend, with none": lambda: local("recommend", "--demand", "100,120,90"),
        "tunebase token list": lambda: local("token", "list"),
        **{f"GET {path}": partial(get, path) for path in (*READS, *HEAVY)},
        "POST /restore, all known": lambda: ok(http.post("/restore", content=kept["/export"])),
        "POST /families": lambda: ok(http.post("/families", json=ROUTING)),
        "POST /models": lambda: ok(http.post("/models", content=knapsack(0))),
        "POST /cases, one": lambda: ok(http.post("/cases", json=assembly_case({}))),
        "POST /jobs": lambda: kept.update(job=ok(http.post("/jobs", json={}))["id"]),
        "POST /jobs/{id}/cancel": lambda: ok(http.post(f"/jobs/{kept['job']}/cancel")),
        "POST /imports, one": lambda: kept.update(done=ok(http.post("/imports", json=imported))["id"]),
        "DELETE /imports/{id}": lambda: ok(http.delete(f"/imports/{kept['done']}")),
        "DELETE /cases/{id}": lambda: ok(http.delete("/cases/1")),
        "PATCH /families/{name}, a ban": lambda: ok(
            http.patch("/families/assembly", json={"ban": [{"Cuts": 3}]})
        ),
    }


def timed(size: int) -> dict[str, float]:
    seconds = {}
    with copy_of(size) as database, Server(database) as server:
        server.wait("/readyz")
        for name, action in actions(server).items():
            start = time.perf_counter()
            action()
            seconds[name] = time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    columns = {size: timed(size) for size in map(int, sys.argv[1:] or (1000, 100_000))}
    print("| Seconds |", *(f"{size:,} cases |" for size in columns))
    for action in next(iter(columns.values())):
        print(f"| `{action}` |", *(f"{seconds[action]:.3f} |" for seconds in columns.values()))
