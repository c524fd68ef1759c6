"""A throw-away PostgreSQL server."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg

from tests.support.waiting import until


def programs():
    """The folder of PostgreSQL's server programs, or None. Debian keeps them off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return next((Path(initdb).resolve().parent for initdb in found if initdb), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, durable=False):
        self.folder, self.port, self._names = (
            Path(tempfile.mkdtemp(prefix="tunebase-pg-")),
            free_port(),
            count(),
        )
        self._options = [] if durable else ["-c", "fsync=off"]
        # PostgreSQL refuses to run as root.
        self._as = {"user": "nobody", "cwd": self.folder} if os.geteuid() == 0 else {}
        if self._as:
            shutil.chown(self.folder, "nobody")
        initdb = [
            programs() / "initdb",
            "-D",
            self.folder,
            "-U",
            "tunebase",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(initdb, check=True, capture_output=True, **self._as)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgresql://tunebase@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test_{next(self._names)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        command = [
            programs() / "postgres",
            "-D",
            self.folder,
            "-p",
            str(self.port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]
        self._server = subprocess.Popen([*command, *self._options], stderr=subprocess.DEVNULL, **self._as)
        until(self._accepts)

    def kill(self):
        """kill -9 on the server and all its processes."""
        server = psutil.Process(self._server.pid)
        server.suspend()
        children = server.children()
        for process in (*children, server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._server.wait()
        until(lambda: not any(map(_running, children)))

    def _accepts(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True
        return False


def _running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
