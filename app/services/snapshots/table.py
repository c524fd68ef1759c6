"""A family's cases in columns, which grow as cases arrive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import orjson
from numpy.typing import DTypeLike, NDArray
from sqlalchemy import Connection, Row

from app.domain.entry import Context
from app.domain.values import Configuration, canonical
from app.services.snapshots.encoder import Encoder
from app.stats.arrays import Bools, Floats, Ints
from app.storage import changes
from app.storage.families import FamilyRecord

CASE = np.dtype(
    [("instance", "i4"), ("configuration", "i4"), ("context", "i4"), ("status", "i1"), ("source", "i1")]
    + [(name, "f8") for name in ("value", "objective", "cutoff", "created")]
)
Cases = NDArray[np.void]
_parsed = lru_cache(10_000)(orjson.loads)


class Catalogue:
    """Configurations, numbered by arrival. Selectors number them by spelling, which is their rank."""

    def __init__(self, spellings: Sequence[str]) -> None:
        self.spellings = tuple(spellings)
        self.by_rank = np.array(sorted(range(len(spellings)), key=spellings.__getitem__), np.intp)
        self.ranks = np.argsort(self.by_rank)

    @classmethod
    def of(cls, *configurations: Configuration) -> "Catalogue":
        return cls(list(map(canonical, configurations)))

    def __contains__(self, configuration: Configuration) -> bool:
        return canonical(configuration) in self._numbers

    def __getitem__(self, number: int) -> Configuration:
        """Shared between callers, who must not change it."""
        return _parsed(self.spellings[number])

    def ranked(self, rank: int) -> Configuration:
        return self[self.by_rank[rank]]

    def number(self, configuration: Configuration) -> int:
        return self._numbers[canonical(configuration)]

    def rank(self, configuration: Configuration) -> int:
        return int(self.ranks[self.number(configuration)])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {spelling: number for number, spelling in enumerate(self.spellings)}


@dataclass(frozen=True)
class CaseTable:
    """The family at one version. Cases refer to instances, configurations and contexts by position."""

    record: FamilyRecord
    cases: Cases
    catalogue: Catalogue
    contexts: tuple[Context, ...]
    encoder: Encoder
    scaled: bool
    values: Floats
    is_text: Bools
    identified: Bools
    """Whether an instance has a name or data, so that its runs are known to be of one model."""
    names: Sequence[str | None]

    def features(self, instances: Ints) -> Floats:
        return self.encoder.arrange(self.values[instances], self.is_text[instances])


class _Growing:
    """An array that is cheap to append to. Views taken earlier never change."""

    def __init__(self, dtype: DTypeLike, *width: int) -> None:
        self._store = np.empty((0, *width), dtype)
        self.view = self._store

    def extend(self, rows: NDArray) -> None:
        size, end = len(self.view), len(self.view) + len(rows)
        if end > len(self._store):
            self._store = np.empty((end * 3 // 2, *self._store.shape[1:]), self._store.dtype)
            self._store[:size] = self.view
        self._store[size:end] = rows
        self.view = self._store[:end]


class Loader:
    """Follows a family for one epoch, in which rows are only added."""

    def __init__(self, record: FamilyRecord, scaled: bool, candidates: Sequence[Configuration]) -> None:
        family, standing = record.family, record.standing
        self._features, self._scaled = family.features, scaled
        width = len(family.features)
        self._cases, self._last_case = _Growing(CASE), 0
        self._values, self._is_text = _Growing(float, width), _Growing(bool, width)
        self._identified, self._names = _Growing(bool), list[str | None]()
        self._ids = {name: _Growing(np.int64) for name in ("instance", "configuration", "context")}
        self._categories: list[dict[str, int]] = [{} for _ in range(width)]
        self._encoder = Encoder(family.features, self._categories, np.zeros(width, bool))
        named = [
            family.default,
            standing.verified and standing.verified.configuration,
            *standing.banned,
            *candidates,
        ]
        self._numbers = {
            text: n for n, text in enumerate(dict.fromkeys(canonical(c) for c in named if c is not None))
        }
        self._stored_numbers, self._catalogue = _Growing(np.intp), Catalogue(list(self._numbers))
        self._contexts: tuple[Context, ...] = ()

    def catch_up(self, connection: Connection, record: FamilyRecord) -> CaseTable:
        """Read what is new. The connection must see the family as `record` does."""
        for rows in changes.instances(connection, record.id, self._last("instance")):
            self._add_instances(rows)
        for rows in changes.configurations(connection, record.id, self._last("configuration")):
            self._remember("configuration", rows)
            numbers = [self._numbers.setdefault(text, len(self._numbers)) for _, text in rows]
            self._stored_numbers.extend(np.array(numbers))
            self._catalogue = Catalogue(list(self._numbers))
        for rows in changes.contexts(connection, record.id, self._last("context")):
            self._remember("context", rows)
            self._contexts += tuple(Context(**orjson.loads(text)) for _, text in rows)
        for page in changes.cases(connection, record.id, self._last_case):
            self._add_cases(page)
        instances = (self._values.view, self._is_text.view, self._identified.view, self._names)
        return CaseTable(
            record, self._cases.view, self._catalogue, self._contexts, self._encoder, self._scaled, *instances
        )

    def _last(self, kind: str) -> int:
        ids = self._ids[kind].view
        return int(ids[-1]) if len(ids) else 0

    def _remember(self, kind: str, rows: Sequence[Row]) -> None:
        self._ids[kind].extend(np.array([row[0] for row in rows]))

    def _add_instances(self, rows: Sequence[Row]) -> None:
        self._remember("instance", rows)
        table = [list(map(orjson.loads(row[2]).get, self._features)) for row in rows]
        is_text = np.array([[type(value) is str for value in row] for row in table], bool)
        for row, at in np.argwhere(is_text).tolist():
            known = self._categories[at]
            table[row][at] = known.setdefault(table[row][at], len(known))
        values = np.array(table, float)
        self._values.extend(values)
        self._is_text.extend(is_text)
        self._names += [row[1] for row in rows]
        self._identified.extend(np.array([row[1] is not None or row[3] is not None for row in rows]))
        numeric = self._encoder.numeric | (~is_text & ~np.isnan(values)).any(axis=0)
        if self._categories != self._encoder.categories or (numeric != self._encoder.numeric).any():
            self._encoder = Encoder(self._features, self._categories, numeric)

    def _add_cases(self, page: Floats) -> None:
        cases = np.empty(len(page), CASE)
        for name, column in zip(CASE.names or (), page.T[1:], strict=True):
            cases[name] = (
                np.searchsorted(self._ids[name].view, column.astype(np.int64))
                if name in self._ids
                else column
            )
        cases["configuration"] = self._stored_numbers.view[cases["configuration"]]
        self._cases.extend(cases)
        self._last_case = int(page[-1, 0])
