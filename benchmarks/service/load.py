"""Load from wrk, on one connection."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import httpx
import numpy as np

from tests.support.postgres import free_port
from tests.support.waiting import until

SCRIPT = """
bodies = {%s}
turn = 0
request = function()
  turn = turn %% #bodies + 1
  return wrk.format("%s", nil, {["Content-Type"] = "application/json"}, bodies[turn])
end
done = function(summary, latency)
  local failed = summary.errors.status + summary.errors.timeout + summary.errors.read
  io.write(string.format("\\n%%f %%f %%f %%d", latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    summary.requests / summary.duration * 1e6, failed))
end
"""


@dataclass(frozen=True)
class Timing:
    median: float
    p99: float
    rate: float

    def __str__(self) -> str:
        return f"median {self.median:.3f} ms, p99 {self.p99:.3f} ms, {self.rate:.0f} a second"


def demands(count: int) -> list[dict]:
    return [{"demand": demand} for demand in np.random.default_rng(7).integers(84, 141, (count, 3)).tolist()]


def questions(selector: str) -> list[dict]:
    return [given | {"selector": selector} for given in demands(500)]


def wrk(url: str, bodies: list[dict] | None = None, seconds: int = 3) -> Timing:
    texts = ", ".join(f"[==[{json.dumps(body)}]==]" for body in bodies) if bodies else '""'
    with NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(SCRIPT % (texts, "POST" if bodies else "GET"))
        script.flush()
        command = ["wrk", "-t1", "-c1", f"-d{seconds}s", "-s", script.name, url]
        *figures, failed = (
            subprocess.run(command, capture_output=True, text=True, check=True)
            .stdout.splitlines()[-1]
            .split()
        )
    if int(failed):
        raise RuntimeError(f"{failed} requests to {url} failed")
    return Timing(*map(float, figures))


@contextmanager
def empty_endpoint() -> Iterator[str]:
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "uvicorn",
        "benchmarks.service.empty:app",
        "--port",
        str(port),
        "--log-level",
        "error",
    ]
    with subprocess.Popen(command) as server:
        try:
            url = f"http://127.0.0.1:{port}/recommend"
            until(lambda: _answers(url))
            yield url
        finally:
            server.terminate()


def _answers(url: str) -> bool:
    try:
        return bool(httpx.get(url).status_code)
    except httpx.TransportError:
        return False
