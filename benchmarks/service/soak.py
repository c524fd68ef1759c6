"""Half an hour of recommendations, writes, deletions and jobs on PostgreSQL, with the memory of each process."""

import sys
import time
from itertools import count, islice

import psutil

from benchmarks.service.bases import synthetic
from benchmarks.service.load import demands
from tests.support.bases import knapsacks, ok
from tests.support.postgres import Postgres
from tests.support.processes import Process, Server

ROUND_SECONDS, REPORT_ROUNDS = 5, 24


def megabytes(process: Process) -> str:
    parent = psutil.Process(process.process.pid)
    children = sum(child.memory_info().rss for child in parent.children())
    return f"{parent.memory_info().rss / 2**20:.0f} MB + {children / 2**20:.0f} MB in children"


def soak(minutes: float) -> None:
    with (
        Postgres() as postgres,
        Server(postgres.new_database()) as server,
        Process(server.database, "worker") as worker,
    ):
        api, source, start, requests = server.http, synthetic(4), time.monotonic(), 0
        order = {"family": "knapsacks", "budget": 1, "instances": knapsacks(api)}
        ok(api.post("/cases", json=list(islice(source, 2000))))
        for number in count():
            for given in demands(50):
                for selector in ("auto", "nearest"):
                    requests += bool(ok(api.post("/recommend", json=given | {"selector": selector})))
            ok(api.post("/recommend/batch", json={"instances": demands(200), "explore": True}))
            api.get("/metrics").raise_for_status()
            if number % 4 == 0:
                stored = ok(api.post("/cases", json=list(islice(source, 20))))
            elapsed = (time.monotonic() - start) / 60
            if number % REPORT_ROUNDS == 0 or elapsed >= minutes:
                ok(api.delete(f"/cases/{stored['ids'].pop()}"))
                ok(api.post("/jobs", json=order))
                print(
                    f"{elapsed:4.1f} min, {requests} requests: API {megabytes(server)}; worker {megabytes(worker)}",
                    flush=True,
                )
            if elapsed >= minutes:
                return
            time.sleep(max(start + (number + 1) * ROUND_SECONDS - time.monotonic(), 0))


if __name__ == "__main__":
    soak(float(sys.argv[1]) if sys.argv[1:] else 30)
