"""One family in memory: its current view, and the selectors trained on it."""

import threading
import time
from concurrent.futures import Executor
from functools import partial
from typing import Any

from app.families import problem_of
from app.selectors.contract import Chooser
from app.services.snapshots import learning
from app.services.snapshots.refit import Refit
from app.services.snapshots.table import Loader
from app.services.snapshots.view import View
from app.storage import families
from app.storage.database import Database

# A selector other than `auto` is kept fitted for this long after its last use.
IDLE_SECONDS = 600


class Snapshot:
    view: View

    def __init__(self, database: Database, name: str, training: Executor, evaluating: Executor) -> None:
        self._database, self._name = database, name
        self._training, self._evaluating = training, evaluating
        self._lock = threading.Lock()
        self._loader: Loader | None = None
        self._choosers: dict[str, Refit[Chooser]] = {}
        self._evaluations: dict[tuple[str, ...], Refit[Any]] = {}
        self.explorer = Refit(learning.explorer, training)
        self.explorer.used -= IDLE_SECONDS
        self.refresh()

    def refresh(self) -> View:
        """Catch up with every write acknowledged so far."""
        with self._lock, self._database.read() as connection:
            record = families.get(connection, self._name)
            # If reading fails half way, the next refresh starts afresh.
            loader, self._loader = self._loader, None
            before = self.view if loader else None
            # A version falls when a backup is restored.
            if before and (record.epoch != before.table.record.epoch or record.version < before.version):
                before = None
            if loader is None or before is None:
                problem = problem_of(record.family)
                loader = Loader(record, problem.scaled, learning.candidates(record))
                self.view = View.of(problem, loader.catch_up(connection, record), None)
            elif record.version > before.version:
                self.view = View.of(before.problem, loader.catch_up(connection, record), before)
            self._loader = loader
            return self.view

    def chooser(self, name: str) -> Refit[Chooser]:
        if name not in self._choosers:
            self._choosers.setdefault(name, Refit(partial(learning.chooser, name), self._training))
        return self._choosers[name]

    def evaluation(self, selectors: tuple[str, ...]) -> Refit[Any]:
        return self._evaluations.setdefault(
            selectors, Refit(partial(learning.evaluation, selectors), self._evaluating)
        )

    def keep_up(self) -> None:
        """Start the refits that are due."""
        auto = self.chooser("auto")
        refits: list[Refit[Any]] = [*self._choosers.values(), self.explorer]
        for refit in refits:
            if refit is auto or time.monotonic() - refit.used < IDLE_SECONDS:
                refit.keep_up(self.view)
