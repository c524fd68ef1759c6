"""Rounds of kill -9 on API processes, workers and PostgreSQL, under concurrent writes and running jobs."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import httpx

from app.cli import in_process
from app.settings import Settings
from tests.support.bases import ROUTING, all_cases, knapsacks, ok, routing_case
from tests.support.postgres import Postgres
from tests.support.processes import Process, Server
from tests.support.waiting import until

INSTANCES, BATCH = 50, 5


def insist(servers, method, path, body=None):
    """What a careful client does: try each server until one acknowledges. Any other error is a fault."""

    def attempt():
        with suppress(httpx.TransportError):
            response = random.choice(servers).http.request(method, path, json=body)
            return None if response.status_code == 503 else [ok(response)]

    return until(attempt, 300)[0]


def write(servers, name, done):
    """Post batches until told to stop, and return the keys that were acknowledged."""
    keys, rng = [], random.Random(name)
    for batch in count():
        if done.wait(0.2):
            break
        # One configuration for each instance, so that every case moves a mean that `nearest` shows.
        cases = [
            routing_case(rng.randrange(INSTANCES), "a", rng.random(), key=f"{name}-{batch}-{n}")
            for n in range(BATCH)
        ]
        insist(servers, "POST", "/cases", cases)
        keys += [case["key"] for case in cases]
    return keys


def snapshot(api):
    instances = [{"features": {"stops": stops, "vans": 5}} for stops in range(INSTANCES)]
    return ok(
        api.post(
            "/recommend/batch", json={"family": "routing", "selector": "nearest", "instances": instances}
        )
    )


def chaos(rounds, seed=0, on_round=lambda number: None):
    rng, done, kills = random.Random(seed), threading.Event(), Counter()
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(durable=True))
        database = postgres.new_database()
        servers = [stack.enter_context(Server(database)) for _ in range(2)]
        workers = [stack.enter_context(Process(database, "worker")) for _ in range(2)]
        ok(servers[0].http.post("/families", json=ROUTING))
        order = {"family": "knapsacks", "budget": 2, "instances": knapsacks(servers[0].http)}
        writers = [
            stack.enter_context(ThreadPoolExecutor()).submit(write, servers, name, done) for name in "ab"
        ]
        stack.callback(done.set)

        def jobs():
            return insist(servers, "GET", "/jobs?limit=1000")

        def busy():
            return any(job["status"] in ("queued", "running") for job in jobs())

        for number in range(rounds):
            if not busy():
                insist(servers, "POST", "/jobs", order)
            time.sleep(rng.uniform(0.2, 1.5))
            kind = ("api", "worker", "postgresql")[number % 3]
            victim = {"api": rng.choice(servers), "worker": rng.choice(workers), "postgresql": postgres}[kind]
            victim.kill()
            victim.start()
            if kind == "api":
                victim.wait()
            kills[kind] += 1
            on_round(number)

        done.set()
        acknowledged = [key for writer in writers for key in writer.result()]
        until(lambda: not busy(), 600)
        with in_process.client(Settings(database_url=database)) as fresh:
            assert sorted(case["key"] for case in all_cases(fresh, family="routing")) == sorted(acknowledged)
            assert ok(fresh.get("/families/routing"))["cases"] == len(acknowledged)
            assert {job["status"] for job in jobs()} == {"done"}
            solves = all_cases(fresh, family="knapsacks")
            assert Counter(case["batch"] for case in solves) == Counter(
                {job["id"]: job["runs"] for job in jobs()}
            )
            fields = ("batch", "data", "configuration", "seed", "cutoff")
            assert len({str([case[name] for name in fields]) for case in solves}) == len(solves)
            stored = snapshot(fresh)
        for server in servers:
            until(lambda server=server: snapshot(server.http) == stored)
        for process in (*servers, *workers):
            assert process.process.poll() is None, process.log
        return {"kills": dict(kills), "cases": len(acknowledged), "jobs": len(jobs()), "solves": len(solves)}
