"""/cases in batches, durably, on each engine; and how soon another API process uses a case."""

import time
from itertools import islice
from tempfile import TemporaryDirectory

import orjson

from benchmarks.service.bases import synthetic
from tests.support.bases import assembly_case
from tests.support.postgres import Postgres
from tests.support.processes import Server

BATCH, BATCHES, SIGHTINGS = 1000, 50, 10


def rate(server: Server) -> float:
    source = (case | {"key": f"case-{number}"} for number, case in enumerate(synthetic(3)))
    bodies = [orjson.dumps(list(islice(source, BATCH))) for _ in range(BATCHES)]
    start = time.perf_counter()
    for body in bodies:
        server.http.post(
            "/cases", content=body, headers={"Content-Type": "application/json"}
        ).raise_for_status()
    return BATCH * BATCHES / (time.perf_counter() - start)


def lag(writer: Server, reader: Server, number: int) -> float:
    question = {"demand": [200 + number, 100, 100], "selector": "nearest"}
    writer.http.post(
        "/cases", json=assembly_case({"RINS": number}, demand=question["demand"])
    ).raise_for_status()
    start = time.perf_counter()
    while reader.http.post("/recommend", json=question).json()["configuration"] != {"RINS": number}:
        time.sleep(0.005)
    return time.perf_counter() - start


def measure(engine: str, database: str) -> None:
    with Server(database) as writer:
        writer.wait("/readyz")
        print(f"{engine}: {rate(writer):.0f} cases a second, in batches of {BATCH} from one client")
        with Server(database) as reader:
            reader.wait("/readyz")
            slowest = max(lag(writer, reader, number) for number in range(SIGHTINGS))
            print(f"{engine}: another process used a new case within {slowest:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        measure("SQLite", f"sqlite:///{folder}/base.db")
    with Postgres(durable=True) as postgres:
        measure("PostgreSQL", postgres.new_database())
