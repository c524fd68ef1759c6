"""Times `tunebase import` on a table of 100,000 runs, start-up included, on each database."""

import csv
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.support.postgres import Postgres, programs
from tests.support.processes import run_json

INSTANCES, ALGORITHMS, FEATURES = 20_000, 5, 10


def write(path: Path) -> None:
    rng = np.random.default_rng(0)
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            ["instance", *(f"f{n}" for n in range(FEATURES)), "algorithm", "status", "runtime", "seed"]
        )
        for instance in range(INSTANCES):
            features = rng.uniform(0, 100, FEATURES).round(4).tolist()
            for algorithm, runtime in enumerate(rng.lognormal(size=ALGORITHMS).round(4).tolist()):
                writer.writerow([f"i{instance}", *features, f"a{algorithm}", "solved", runtime, 1])


def measure(engine: str, database: str, path: Path) -> None:
    for attempt in ("first", "again"):
        start = time.perf_counter()
        stored = run_json(database, "import", path, "--family", "table")["stored"]
        print(f"{engine}, {attempt}: {stored} cases stored in {time.perf_counter() - start:.1f} s")


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        write(path)
        measure("SQLite", f"sqlite:///{folder}/tunebase.db", path)
        if not programs():
            raise SystemExit("PostgreSQL was not measured: its server programs are not installed.")
        with Postgres(durable=True) as server:
            measure("PostgreSQL", server.new_database(), path)


if __name__ == "__main__":
    main()
