"""Workers that live inside a command, for when none is running."""

import logging
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from app.domain.errors import TunebaseError

if TYPE_CHECKING:
    from app.jobs.worker import Worker


def new_worker() -> "Worker":
    from app.domain.limits import MB
    from app.jobs.worker import Worker
    from app.services.base import open_database
    from app.settings import Settings

    settings = Settings()
    memory = settings.solver_memory_mb and settings.solver_memory_mb * MB
    return Worker(open_database(settings.database), settings.machine, memory)


class OwnWorkers:
    """Threads, since each solves in a process of its own. They hand their trials back when the command ends."""

    def __init__(self) -> None:
        self._running: list[tuple[Worker, threading.Thread]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker, _thread in self._running:
            worker.stopping.set()
        for _worker, thread in self._running:
            thread.join()

    def start(self, count: int) -> None:
        from app.services import logs

        logs.configure(logging.CRITICAL)
        for _ in range(count):
            worker = new_worker()
            thread = threading.Thread(target=worker.run, daemon=True)
            thread.start()
            self._running.append((worker, thread))


def can_reach(job_id: str) -> bool:
    """Whether the database that a worker here would use holds this job: a remote server's may not be it."""
    from app.services.base import open_database
    from app.settings import Settings
    from app.storage import jobs

    with suppress(TunebaseError), open_database(Settings().database).read() as connection:
        return bool(jobs.get(connection, job_id))
    return False
