"""Tells the other workers that this one is alive."""

import threading
import time
from typing import Self

from app.domain.errors import Unavailable
from app.storage import workers
from app.storage.database import Database

BEAT_SECONDS = 1.0


class Heartbeat:
    def __init__(self, database: Database, worker: str) -> None:
        self._database, self._worker = database, worker
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._last = time.monotonic()
        self._steady_from = 0.0

    @property
    def steady(self) -> bool:
        """Whether silence from another worker means death: after an outage, all have been silent."""
        now = time.monotonic()
        return now > self._steady_from and now - self._last < workers.SILENCE / 2

    def __enter__(self) -> Self:
        self._beat()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Hands this worker's trial back at once."""
        self._ended.set()
        self._thread.join()
        try:
            with self._database.write() as connection:
                workers.leave(connection, self._worker)
        except Unavailable:
            pass

    def _run(self) -> None:
        while not self._ended.wait(BEAT_SECONDS):
            self._beat()

    def _beat(self) -> None:
        try:
            with self._database.write() as connection:
                workers.beat(connection, self._worker)
        except Unavailable:
            return
        now = time.monotonic()
        if now - self._last > workers.SILENCE / 2:
            self._steady_from = now + workers.SILENCE
        self._last = now
