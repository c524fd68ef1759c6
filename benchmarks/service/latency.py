"""/recommend beside an empty endpoint: alone, in batches, and while cases stream in. Sizes are arguments."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from itertools import islice, starmap

import numpy as np
import orjson
import psutil

from benchmarks.service.bases import copy_of, synthetic
from benchmarks.service.load import Timing, demands, empty_endpoint, questions, wrk
from tests.support.processes import Server

BATCH, ROUNDS, SELECTORS = 1000, 5, ("nearest", "auto")
STREAM_BATCH, STREAM_PAUSE, STREAM_SECONDS = 20, 0.1, 15


def stream(server: Server, done: threading.Event) -> int:
    source, sent = synthetic(2), 0
    while not done.wait(STREAM_PAUSE):
        body = orjson.dumps(list(islice(source, STREAM_BATCH)))
        server.http.post(
            "/cases", content=body, headers={"Content-Type": "application/json"}
        ).raise_for_status()
        sent += STREAM_BATCH
    return sent


def peak(process: psutil.Process) -> str:
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(f"{int(line.split()[1]) / 1024:.0f} MB" for line in status if line.startswith("VmHWM"))


def side_by_side(server: Server, empty: str) -> None:
    """In turns, so that the machine's drift touches all alike. Each figure is its median over the rounds."""
    loads = {"empty endpoint": (empty, questions("auto")), "/healthz": (f"{server.url}/healthz", None)}
    for selector in SELECTORS:
        loads[selector] = (f"{server.url}/recommend", questions(selector))
        loads[f"{selector}, batch"] = (
            f"{server.url}/recommend/batch",
            [{"selector": selector, "instances": demands(BATCH)}],
        )
    rounds = [[astuple(wrk(*load, seconds=1)) for load in loads.values()] for _ in range(ROUNDS)]
    timings = dict(zip(loads, starmap(Timing, np.median(rounds, axis=0)), strict=True))
    for name, timing in timings.items():
        print(f"{name}: {timing}")
    for selector in SELECTORS:
        times = BATCH * timings[selector].median / timings[f"{selector}, batch"].median
        print(f"{selector} in batches: {times:.1f} times the instances a second")


def measure(size: int, empty: str) -> None:
    with copy_of(size) as database:
        start = time.perf_counter()
        with Server(database) as server:
            server.wait("/readyz")
            print(f"\n{size} cases: ready after {time.perf_counter() - start:.1f} s")
            side_by_side(server, empty)
            print("auto's basis:", server.http.post("/recommend", json=questions("auto")[0]).json()["basis"])
            mixed = [*questions("auto"), *questions("nearest")]
            print("quiet:", wrk(f"{server.url}/recommend", mixed, STREAM_SECONDS))
            done = threading.Event()
            with ThreadPoolExecutor() as pool:
                writer = pool.submit(stream, server, done)
                try:
                    busy = wrk(f"{server.url}/recommend", mixed, STREAM_SECONDS)
                finally:
                    done.set()
                print(f"with {writer.result() / STREAM_SECONDS:.0f} cases a second and refits: {busy}")
            api = psutil.Process(server.process.pid)
            print(f"peak memory: API {peak(api)}, its children {', '.join(map(peak, api.children()))}")


if __name__ == "__main__":
    with empty_endpoint() as yardstick:
        for cases in map(int, sys.argv[1:] or (100_000, 1_000_000)):
            measure(cases, yardstick)
