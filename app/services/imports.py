"""Imports: stored as a whole, and withdrawn as a whole."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from secrets import token_hex

from app.domain.case import Case
from app.domain.errors import NotFound
from app.domain.family import Family
from app.domain.values import Configuration
from app.services import families as family_service
from app.services import models
from app.services.base import Base
from app.services.checking import Checker
from app.storage import cases, families, imports
from app.storage.imports import Import


@dataclass(frozen=True)
class Imported:
    id: str | None
    """By which it can be withdrawn; null if it added nothing."""
    family: str
    stored: int
    duplicates: int
    candidates: int


def add(
    base: Base, name: str, family: Family | str, told: Sequence[Case], candidates: Sequence[Configuration]
) -> Imported:
    """Into the family of that name, or into one that is created with the import."""
    if isinstance(family, str):
        with base.database.read() as connection:
            record = families.get(connection, family)
        family, new_family = record.family, False
    else:
        family, new_family = family_service.checked(family), True
    # A file's cases may be of any age, so they do not take the family's present solver version.
    checker = Checker(family, partial(models.features, base), None)
    entries = [
        checker.entry(
            _completed(family, case), f"{case.origin}: " if case.origin else f"cases.{position}.", "import"
        )
        for position, case in enumerate(told)
    ]
    import_id = token_hex(6)
    for entry in entries:
        entry.batch = import_id
        # A reader's key is a digest of the row itself, which reads differently once `fixed` has changed.
        if entry.key and entry.key.startswith("import-"):
            entry.digest = entry.key

    with base.database.write() as connection:
        if new_family:
            family_service.add(connection, family)
        record = families.get(connection, family.name, lock=True)
        standing = family_service.steered(record, family_service.Changes(candidates=candidates))
        entered = standing.candidates[len(record.standing.candidates) :]
        stored = cases.add(connection, record, entries).new
        families.set_standing(connection, record, standing)
        if stored or entered:
            imports.add(
                connection, record.id, Import(import_id, family.name, name, stored, entered, time.time())
            )
    base.written(family.name)
    return Imported(
        import_id if stored or entered else None, family.name, stored, len(entries) - stored, len(entered)
    )


def _completed(family: Family, case: Case) -> Case:
    """A file need not have every feature, or any."""
    given = case.given
    if given.keys() <= {"features"} and len(given.get("features", ())) < len(family.features):
        return replace(case, given={"features": dict.fromkeys(family.features) | given.get("features", {})})
    return case


def every(base: Base) -> list[Import]:
    with base.database.read() as connection:
        return imports.every(connection)


def withdraw(base: Base, import_id: str) -> Import:
    with base.database.write() as connection:
        found = next((done for done in imports.every(connection) if done.id == import_id), None)
        if found is None:
            raise NotFound(f"There is no import {import_id!r}.", "id")
        record = families.get(connection, found.family, lock=True)
        cases.remove_batch(connection, record, import_id)
        kept = [candidate for candidate in record.standing.candidates if candidate not in found.candidates]
        families.set_standing(connection, record, replace(record.standing, candidates=kept))
        imports.remove(connection, import_id)
    base.written(found.family)
    return found
