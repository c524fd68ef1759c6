"""The case base as one process holds it: the database, and a snapshot of each family."""

import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import LifoQueue
from typing import Self

import structlog

from app.domain import limits
from app.domain.access import Token
from app.domain.errors import NotFound, TunebaseError, Unavailable
from app.domain.values import Features
from app.families import installed_families
from app.services.snapshots.pool import TrainingPool
from app.services.snapshots.refit import WouldBlock
from app.services.snapshots.snapshot import Snapshot
from app.solvers.process import SolverProcess
from app.storage import families, tokens
from app.storage.database import Database
from app.storage.migrate import migrate

log = structlog.get_logger()
POLL_SECONDS = 0.2
READERS = 4


def open_database(address: str) -> Database:
    """The database at its current schema, with the families that are installed."""
    database = Database(address)
    migrate(database)
    with database.read() as connection:
        known = families.versions(connection)
    if missing := [family for family in installed_families() if family.name not in known]:
        with database.write() as connection:
            for family in missing:
                families.add(connection, family)
    return database


class Base:
    def __init__(self, address: str, *, serving: bool) -> None:
        """A serving base loads every family and follows other processes' writes. Otherwise each family is
        loaded when first needed, which suits a single command."""
        self.database = open_database(address)
        self.serving, self.connected = serving, True
        self.tokens: dict[str, Token] = {}
        self.model_features: dict[str, Features] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self._pools: list[Executor] = (
            [TrainingPool(2), TrainingPool(1)] if serving else [ThreadPoolExecutor()] * 2
        )
        self._loading, self._closed = threading.Lock(), threading.Event()
        self._follower = threading.Thread(target=self._follow, daemon=True)
        self._loaded = not serving
        self._held = ExitStack()
        self._readers = LifoQueue[SolverProcess]()
        for _ in range(READERS):
            self._readers.put(self._held.enter_context(SolverProcess(limits.READER_MEMORY)))
        self.read_tokens()

    def __enter__(self) -> Self:
        if self.serving:
            self._follower.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        if self.serving:
            self._follower.join()
        for pool in self._pools:
            pool.shutdown(wait=False, cancel_futures=True)
        self._held.close()
        self.database.close()

    @property
    def ready(self) -> bool:
        """Whether every family has been loaded and fitted since the start."""
        return self._loaded

    def snapshot(self, name: str, block: bool = True) -> Snapshot:
        if snapshot := self._snapshots.get(name):
            return snapshot
        if not block:
            raise WouldBlock
        with self._loading:
            if name not in self._snapshots:
                self._snapshots[name] = Snapshot(self.database, name, *self._pools)
            return self._snapshots[name]

    def written(self, name: str) -> None:
        """Let this process see a committed write at once. Should that fail, the next poll makes up for it."""
        if snapshot := self._snapshots.get(name):
            try:
                snapshot.refresh()
            except NotFound:
                self._snapshots.pop(name, None)
            except Unavailable:
                pass

    @contextmanager
    def reader(self) -> Iterator[SolverProcess]:
        """A process for parsing a model, kept warm between requests. Waits while all are busy."""
        process = self._readers.get()
        try:
            yield process
        finally:
            self._readers.put(process)

    def read_tokens(self) -> None:
        with self.database.read() as connection:
            self.tokens = tokens.by_hash(connection)

    def _follow(self) -> None:
        trouble = None
        while True:
            try:
                self._poll()
                trouble, self.connected = None, True
            except Exception as error:
                self.connected = not isinstance(error, Unavailable)
                if str(error) != trouble:
                    trouble = str(error)
                    log.warning(
                        "cannot follow the database",
                        detail=trouble,
                        exc_info=not isinstance(error, TunebaseError),
                    )
            if self._closed.wait(POLL_SECONDS):
                return

    def _poll(self) -> None:
        with self.database.read() as connection:
            versions, self.tokens = families.versions(connection), tokens.by_hash(connection)
        for name in self._snapshots.keys() - versions.keys():
            self._snapshots.pop(name, None)
        troubles = []
        for name, version in versions.items():
            # One family's trouble must not stop the others.
            try:
                snapshot = self.snapshot(name)
                if version != (snapshot.view.table.record.epoch, snapshot.view.version):
                    snapshot.refresh()
                snapshot.keep_up()
            except Unavailable:
                raise
            except Exception as error:
                troubles.append(error)
        self._loaded = self._loaded or all(s.chooser("auto").learnt for s in list(self._snapshots.values()))
        if troubles:
            raise troubles[0]
