"""Something learnt from a family in the background, and swapped in whole."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

import structlog

from app.services.snapshots.encoder import Encoder
from app.services.snapshots.table import Catalogue
from app.services.snapshots.view import Lesson, View

T = TypeVar("T")
log = structlog.get_logger()
# After a deletion, a ban or a campaign's end, requests wait this long for a refit before using the old fit.
GRACE_SECONDS = 2.0
RETRY_SECONDS = 10.0
# Between refits, so that a stream of cases cannot hog a core.
REST_TIMES, LONGEST_REST = 2, 30.0


class WouldBlock(Exception):
    """The answer needs the database or a refit, and the caller cannot wait."""


@dataclass(frozen=True)
class Learnt(Generic[T]):
    value: T
    version: int
    upheaval: float
    excluded: frozenset[str]
    catalogue: Catalogue
    encoder: Encoder


def _excluded(view: View) -> frozenset[str]:
    return frozenset(view.table.catalogue.spellings[number] for number in view.lesson.excluded)


class Refit(Generic[T]):
    def __init__(self, learn: Callable[[Lesson], T], executor: Executor) -> None:
        self._learn, self._executor = learn, executor
        self._lock = threading.Lock()
        self._running: Future[None] | None = None
        self._rested_at = 0.0
        self.learnt: Learnt[T] | None = None
        self.failed = False
        """Whether the latest attempt did."""
        self.used = time.monotonic()

    def get(self, view: View, *, current: bool, block: bool) -> Learnt[T]:
        """What was last learnt, if it still holds; with `current`, from every case in the view."""
        self.used = time.monotonic()
        while True:
            learnt, patience = self.learnt, None
            if (
                learnt
                and learnt.upheaval >= view.upheaval
                and (not current or learnt.version >= view.version)
            ):
                return learnt
            if learnt and not current and _excluded(view) <= learnt.excluded:
                patience = view.upheaval + GRACE_SECONDS - time.monotonic()
                if patience <= 0:
                    return learnt
            if not block:
                raise WouldBlock
            for ended in wait([self._start(view)], patience).done:
                ended.result()

    def keep_up(self, view: View) -> None:
        """Refit if behind and rested."""
        learnt = self.learnt
        if learnt and (learnt.version, learnt.upheaval) == (view.version, view.upheaval):
            return
        if time.monotonic() >= self._rested_at:
            self._start(view)

    def _start(self, view: View) -> Future[None]:
        with self._lock:
            if self._running and not self._running.done():
                return self._running
            started, table, swapped = time.monotonic(), view.table, Future[None]()

            def swap(fit: Future[T]) -> None:
                now = time.monotonic()
                try:
                    facts = (view.version, view.upheaval, _excluded(view), table.catalogue, table.encoder)
                    self.learnt, self.failed = Learnt(fit.result(), *facts), False
                    self._rested_at = now + min(REST_TIMES * (now - started), LONGEST_REST)
                    swapped.set_result(None)
                except BaseException as error:
                    log.warning("refit failed", family=table.record.family.name, detail=repr(error))
                    self._rested_at, self.failed = now + RETRY_SECONDS, True
                    swapped.set_exception(error)

            self._executor.submit(self._learn, view.lesson).add_done_callback(swap)
            self._running = swapped
            return swapped
