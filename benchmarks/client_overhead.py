"""Times what the client adds to a solve of the plant: all of the call that is not the solver's own run."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
import numpy as np

import tunebase_client
from app.families import problem_of
from app.families.assembly import Assembly
from tests.support.processes import Server

SOLVES = 30
# The overhead does not depend on how long the solver runs.
SOLVE_SECONDS = 0.2


def overheads(client: tunebase_client.Client, folder: Path, family: str, upload: bool) -> list[float]:
    """Milliseconds for each solve. Every model is new to the service, which has to read it."""
    problem = problem_of(Assembly.families[1])
    found = []
    for given in problem.sample(SOLVES, np.random.default_rng(0)):
        (folder / "plant.lp").write_bytes(problem.model(given).content)
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("time_limit", SOLVE_SECONDS)
        highs.readModel(str(folder / "plant.lp"))
        start = time.perf_counter()
        result = tunebase_client.solve(
            highs, family, demand=None if upload else given["demand"], client=client
        )
        found.append(1000 * (time.perf_counter() - start - result.kpi["runtime"]))
        assert result.reported
    return found


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/tunebase.db") as server,
        tunebase_client.Client(server.url, timeout=30) as client,
    ):
        server.http.post("/families", json={"name": "plant-files", "solver": "highs"}).raise_for_status()
        for title, family, upload in (("demand", "assembly-highs", False), ("model", "plant-files", True)):
            first, *rest = overheads(client, Path(folder), family, upload)
            median, high = np.percentile(rest, [50, 95])
            print(
                f"Sending the {title}: median {median:.0f} ms, 95th percentile {high:.0f} ms, first {first:.0f} ms"
            )


if __name__ == "__main__":
    main()
