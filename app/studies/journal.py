"""The finished steps of a study, kept on disk so that none is repeated."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import orjson

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.values import canonical

Progress = Callable[[str, int, int], None]
"""Told the stage, its steps done and its steps in all."""
Preset = TypeVar("Preset")


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def once(self, key: list[Any], step: Callable[[], Any]) -> Any:
        """The step's result as JSON, computed only if the journal lacks it."""
        name = canonical(key)
        stored = self._database.execute("SELECT result FROM steps WHERE key = ?", (name,)).fetchone()
        if stored is None:
            stored = (orjson.dumps(step(), option=orjson.OPT_SERIALIZE_NUMPY),)
            self._database.execute("INSERT OR REPLACE INTO steps VALUES (?, ?)", (name, *stored))
        return orjson.loads(stored[0])


@contextmanager
def open_journal(out: Path, study: str, preset: str, seed: int) -> Iterator[Journal]:
    if seed < 0:
        raise InvalidInput(f"The seed is a whole number from 0, not {seed}.", "seed")
    try:
        out.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(out / f"{study}-{preset}-{seed}.sqlite", isolation_level=None)
        database.execute("CREATE TABLE IF NOT EXISTS steps (key TEXT PRIMARY KEY, result BLOB)")
    except (OSError, sqlite3.Error) as error:
        raise InvalidInput(
            f"The study cannot write to {out} ({error}). Name another folder.", "out"
        ) from None
    with closing(database):
        yield Journal(database)


def preset_named(name: str, presets: Mapping[str, Preset]) -> Preset:
    if name not in presets:
        hint = did_you_mean(name, presets) or f" Choose from {', '.join(presets)}."
        raise InvalidInput(f"There is no preset {name!r}.{hint}", "preset")
    return presets[name]
