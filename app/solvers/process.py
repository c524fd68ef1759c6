"""A child process for solver calls, so that a crash, a hang or a memory blow-up costs one run."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import orjson
import psutil

from app.domain.model import ModelFile
from app.solvers.request import LicenceBusy, Request, SolverError

WATCH_SECONDS = 0.1


class Crashed(Exception):
    """The call failed, or its process died or had to be killed."""


class Stopped(Exception):
    """The caller asked for the call to end."""


class SolverProcess:
    """Starts on first use and again after a crash. Works in an empty directory, away from any gurobi.env."""

    def __init__(self, memory: float | None = None) -> None:
        """`memory` is the most that the child may hold, in bytes: by default 80% of the machine's."""
        self._memory = memory or 0.8 * psutil.virtual_memory().total
        self._directory = TemporaryDirectory(prefix="tunebase-")
        self._reader = ThreadPoolExecutor(1)
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self._reader.shutdown()
        self._directory.cleanup()

    def place(self, model: ModelFile) -> str:
        """The path at which the child finds this model. Only the latest is kept."""
        folder = Path(self._directory.name)
        path = folder / f"{model.id}.{model.format}"
        if not path.exists():
            for earlier in folder.glob("*.*"):
                earlier.unlink()
            path.write_bytes(model.content)
        return str(path)

    def call(
        self,
        function: str,
        request: Request,
        seconds: float = math.inf,
        stop: Callable[[], bool] = lambda: False,
    ) -> Any:
        """The JSON result of `module:function` on the request, which may take `seconds` of wall time."""
        child = self._started()
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(orjson.dumps([function, request], option=orjson.OPT_APPEND_NEWLINE))
            child.stdin.flush()
        line = self._reader.submit(child.stdout.readline)
        deadline = time.monotonic() + seconds
        try:
            while not wait([line], WATCH_SECONDS).done:
                if stop():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise Crashed(f"The solver did not answer within {seconds:.0f} s and was stopped.")
                with suppress(psutil.NoSuchProcess):
                    if psutil.Process(child.pid).memory_info().rss > self._memory:
                        raise Crashed(
                            f"The solver needed more than {self._memory / 2**20:.0f} MB and was stopped."
                        )
            if not line.result().endswith(b"\n"):
                raise Crashed(f"The solver's process ended with code {child.wait()}.")
        except BaseException:
            self._kill()
            raise
        reply = orjson.loads(line.result())
        if "refused" in reply:
            raise (LicenceBusy if reply["as"] == LicenceBusy.__name__ else SolverError)(reply["refused"])
        if "failed" in reply:
            raise Crashed(reply["failed"])
        return reply["result"]

    def _started(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            self._kill()
            environment = {
                name: value for name, value in os.environ.items() if not name.startswith("TUNEBASE_")
            }
            if licence := environment.get("GRB_LICENSE_FILE"):
                environment["GRB_LICENSE_FILE"] = str(Path(licence).absolute())
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "app.solvers.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self._directory.name,
                # NumPy's idle threads spin at start-up, which would count as the solve's CPU time.
                env=environment | {"OPENBLAS_NUM_THREADS": "1"},
                # Ctrl-C is for the parent, which decides what becomes of the run.
                start_new_session=True,
            )
        return self._child

    def _kill(self) -> None:
        if self._child is not None:
            with suppress(BrokenPipeError), self._child:
                self._child.kill()
            self._child = None
