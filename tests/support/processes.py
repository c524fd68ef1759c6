"""Real tunebase processes."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.support.postgres import free_port
from tests.support.waiting import until

COMMAND = Path(sys.executable).with_name("tunebase")


def environment(database=None, **more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TUNEBASE_")}
    return inherited | ({"TUNEBASE_DATABASE_URL": database} if database else {}) | more


def run(database, *arguments, check=True, **variables):
    """One command, finished."""
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        env=environment(database, **variables),
        capture_output=True,
        text=True,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def run_json(database, *arguments, **variables):
    return json.loads(run(database, *arguments, "--json", **variables).stdout)


class Process:
    """A command that keeps running, with its log."""

    def __init__(self, database, *arguments, **variables):
        self._command, self._environment = [COMMAND, *map(str, arguments)], environment(database, **variables)
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def start(self):
        self.process = subprocess.Popen(
            self._command, env=self._environment, stdout=self._log, stderr=self._log
        )

    def stop(self):
        self.process.terminate()
        return self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def memory(self):
        return psutil.Process(self.process.pid).memory_info().rss


class Server(Process):
    """`tunebase serve`: `url` is its address, `http` a client for it, and `database` its database's URL."""

    def __init__(self, database, *arguments, **variables):
        port = free_port()
        self.database, self.url = database, f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=300)
        super().__init__(database, "serve", "--port", port, *arguments, **variables)

    def __enter__(self):
        self.wait()
        return self

    def wait(self, path="/healthz"):
        def answers():
            assert self.process.poll() is None, self.log
            with suppress(httpx.TransportError):
                return self.http.get(path).is_success

        until(answers, 300)
