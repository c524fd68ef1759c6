"""`demo`: the whole product in one command."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from tempfile import TemporaryFile
from typing import Annotated, Any

import typer

from app.cli.api import Api, connect, family_path
from app.cli.job import follow, job_path, report
from app.cli.output import Json, document, note, say, table
from app.cli.recommend import explain
from app.cli.solve import family_from
from app.cli.workers import OwnWorkers
from app.domain.errors import TunebaseError

USUAL_PORT, UNSEEN = 8000, 3


def demo(
    family: Annotated[str, typer.Option(help="assembly-highs needs no Gurobi licence.")] = "assembly",
    budget: Annotated[float, typer.Option(help="Solver seconds of tuning.")] = 300,
    port: Annotated[int | None, typer.Option(help="8000 by default, or a free one if that is taken.")] = None,
    stay: Annotated[bool, typer.Option("--stay/--exit", help="Keep serving at the end.")] = True,
    as_json: Json = False,
) -> None:
    """Serve, tune the assembly plant, recommend for new demand, and check the result."""
    workers = min(os.cpu_count() or 1, 2)
    with _service(port) as (url, server), connect(url) as api:
        note(
            f"The service is up at {url}. Tuning {family} for {budget:.0f} solver seconds on {workers} workers."
        )
        job = api.post("/jobs", {"family": family, "budget": budget})
        try:
            job = follow(api, job, workers)
        finally:
            api.post(f"{job_path(job['id'])}/cancel")
        if job["status"] != "done":
            raise TunebaseError(job["error"] or "The campaign was cancelled.")
        if not as_json:
            report(job)
        solves = [_compare(api, family, given, as_json) for given in islice(_unseen(api, family), UNSEEN)]
        if as_json:
            document({"url": url, "job": job, "solves": solves})
        if stay:
            note(f"The dashboard is at {url}/ and the API at {url}/docs. Press Ctrl-C to stop.")
            with suppress(KeyboardInterrupt), OwnWorkers() as own:
                own.start(1)
                server.wait()


@contextmanager
def _service(port: int | None) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    import httpx

    port = port or _free(USUAL_PORT) or _free(0)
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-P", "-m", "app.cli", "serve", "--port", str(port)]
    # SIGTERM must end the server too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryFile() as log, subprocess.Popen(command, stderr=log, start_new_session=True) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(f"{url}/healthz", trust_env=False)
                    break
                time.sleep(0.2)
            else:
                log.seek(0)
                raise TunebaseError(f"The service did not start. {log.read().decode().strip()}")
            yield url, server
        finally:
            server.terminate()


def _free(port: int) -> int | None:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)) as listener:
        return listener.getsockname()[1]
    return None


def _unseen(api: Api, name: str) -> Iterator[dict[str, Any]]:
    import numpy as np

    from app.families import problem_of

    problem = problem_of(family_from(api.get(family_path(name))))
    for given in problem.sample(100, np.random.default_rng()):
        neighbours = api.post("/recommend", {"family": name, "selector": "nearest", **given})["neighbours"]
        if not neighbours or neighbours[0]["distance"]:
            yield given


def _compare(api: Api, name: str, given: dict[str, Any], quiet: bool) -> dict[str, Any]:
    from app.services import solving

    family = family_from(api.get(family_path(name)))
    answer = api.post("/recommend", {"family": name, "wait": True, **given})
    results = {
        label: solving.solve(family, given, configuration)
        for label, configuration in (("default", {}), ("recommended", answer["configuration"]))
    }
    rows = [
        {
            "settings": label,
            "status": result["status"],
            "cost": result["objective"] and f"{result['objective']:.1f}",
        }
        | {measure: result["kpi"].get(measure) for measure in (family.kpi.name, "runtime")}
        for label, result in results.items()
    ]
    if not quiet:
        say(f"\nPOST /recommend {given}, which the base has not seen")
        explain(answer)
        table(rows)
    return {"instance": given, "recommendation": answer, **results}
