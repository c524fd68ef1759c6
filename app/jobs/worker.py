"""A worker: one solve at a time, from whichever open job has one to make."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from secrets import token_hex

import structlog
from tenacity import Retrying, retry_if_exception_type, stop_when_event_set, wait_fixed

from app.domain.errors import NotFound, TunebaseError, Unavailable
from app.domain.job import OPEN, JobStatus
from app.domain.run import Trial
from app.families.model_features import describe
from app.jobs.desk import Desk
from app.jobs.heartbeat import Heartbeat
from app.solvers.process import SolverProcess, Stopped
from app.solvers.request import LicenceBusy
from app.solvers.trials import run_trial
from app.storage import instances, jobs, models
from app.storage.database import Database

log = structlog.get_logger()
# Waiting on another worker's trial is short; waiting for a job is not.
BUSY_POLL, IDLE_POLL, CANCEL_POLL, LICENCE_POLL = 0.05, 0.3, 0.5, 30.0


class Worker:
    def __init__(self, database: Database, machine: str, memory: float | None = None) -> None:
        self.id = f"{machine}-{token_hex(4)}"
        self.stopping = threading.Event()
        self._database, self._machine = database, machine
        self._process = SolverProcess(memory)
        self._heartbeat = Heartbeat(database, self.id)
        self._desks: dict[str, Desk] = {}
        self._next_licence_try = 0.0

    def run(self) -> None:
        """Work until `stopping` is set."""
        log.info("worker started", worker=self.id)
        with self._heartbeat, self._process:
            while not self.stopping.is_set():
                try:
                    if not self._step():
                        self.stopping.wait(BUSY_POLL if self._desks else IDLE_POLL)
                except Unavailable as error:
                    log.warning("database unavailable", detail=error.message)
                    self.stopping.wait(1)
        log.info("worker stopped", worker=self.id)

    def _step(self) -> bool:
        """Whether there was anything to do."""
        with self._database.read() as connection:
            open_jobs, model = jobs.open_ids(connection), models.waiting(connection)
        if model and time.monotonic() > self._next_licence_try:
            self._describe(model)
            return True
        for job_id in self._desks.keys() - open_jobs:
            self._guarded(job_id, self._desks.pop(job_id).report)
        return any(self._guarded(job_id, partial(self._advance, job_id)) for job_id in open_jobs)

    def _advance(self, job_id: str) -> bool:
        if job_id not in self._desks:
            self._desks[job_id] = Desk(self._database, job_id, self.id, self._machine)
        desk = self._desks[job_id]
        if taken := desk.take(take_over=self._heartbeat.steady):
            self._solve(desk, *taken)
        return bool(taken)

    def _solve(self, desk: Desk, number: int, trial: Trial) -> None:
        next_look = time.monotonic() + CANCEL_POLL

        def stop() -> bool:
            nonlocal next_look
            if self.stopping.is_set() or time.monotonic() < next_look:
                return self.stopping.is_set()
            next_look = time.monotonic() + CANCEL_POLL
            try:
                return not desk.is_open()
            except Unavailable:
                return False

        try:
            outcome = run_trial(self._process, desk.family, desk.model(trial), trial, stop=stop)
        except Stopped:
            return
        # A finished solve outlasts any outage of the database.
        until_stored = Retrying(
            retry=retry_if_exception_type(Unavailable),
            wait=wait_fixed(0.5),
            stop=stop_when_event_set(self.stopping),
            reraise=True,
        )
        until_stored(desk.store, number, trial, outcome)

    def _guarded(self, job_id: str, action: Callable[[], bool | None]) -> bool:
        """An error that is not the database's fails the job, not the worker."""
        try:
            return bool(action())
        except Unavailable:
            raise
        except Exception as error:
            expected = isinstance(error, TunebaseError)
            log.error("job failed", job=job_id, detail=str(error), exc_info=not expected)
            # A cancelled job may have gone with its family.
            with suppress(NotFound), self._database.write() as connection:
                if jobs.get(connection, job_id, lock=True).status in OPEN:
                    jobs.close(connection, job_id, JobStatus.FAILED, str(error) if expected else repr(error))
            return True

    def _describe(self, model_id: str) -> None:
        """Compute the features of a model that only Gurobi can read."""
        with self._database.read() as connection:
            model = models.file(connection, model_id)
        try:
            described = models.Described(model_id, describe(self._process, model, "gurobi"))
        except LicenceBusy:
            self._next_licence_try = time.monotonic() + LICENCE_POLL
            return
        except TunebaseError as error:
            described = models.Described(model_id, error=error.message)
        with self._database.write() as connection:
            models.describe(connection, described)
            if described.features:
                instances.describe(connection, model_id, described.features)
