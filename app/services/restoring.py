"""Reading an export back, in one transaction. What the base already holds is left as it is."""

import base64
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError
from sqlalchemy import Connection

from app.domain.case import Case
from app.domain.entry import Entry
from app.domain.errors import InvalidInput, NotFound, TunebaseError
from app.domain.family import Family, Instance
from app.domain.job import Job, Plan
from app.domain.model import ModelFile, ModelFormat
from app.domain.run import Trial
from app.domain.standing import Standing
from app.domain.values import Configuration, canonical
from app.services import families as family_service
from app.services.base import Base
from app.services.checking import sort_settings
from app.services.exporting import FORMAT, as_told
from app.storage import cases, families, imports, instances, jobs, models
from app.storage.families import FamilyRecord


@dataclass
class _Model:
    described: models.Described
    format: ModelFormat
    content: str


@dataclass
class _Family:
    definition: Family
    standing: Standing


@dataclass
class _Job:
    job: Job
    plan: Plan
    trials: list[Trial]


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tunebase: dict[Literal["format"], int] | None = None
    model: _Model | None = None
    family: _Family | None = None
    instances: list[Instance] = []
    cases: list[Entry] = []
    job: _Job | None = None
    imported: list[imports.Import] = []
    end: bool = False


@dataclass
class Restored:
    families: list[str]
    stored: int = 0
    duplicates: int = 0


def _parsed(lines: Iterable[bytes]) -> Iterator[tuple[int, _Line]]:
    number, ended = 0, False
    for number, text in enumerate(filter(bytes.strip, lines), 1):
        try:
            line = _Line.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInput(first["msg"], ".".join(map(str, first["loc"]))).within(
                f"line {number}: "
            ) from None
        if number == 1 and line.tunebase != {"format": FORMAT}:
            raise InvalidInput(
                f"This is not an export in format {FORMAT}. A newer one needs a newer tunebase.", "line 1"
            )
        yield number, line
        ended = line.end
    if not ended:
        raise InvalidInput("The export is cut short. Copy it again.", f"line {number}")


def cases_in(lines: Iterable[bytes]) -> Iterator[Case]:
    return (as_told(entry) for _, line in _parsed(lines) for entry in line.cases)


def restore(base: Base, lines: Iterable[bytes]) -> Restored:
    with base.database.write() as connection:
        reader = _Reader(connection)
        for number, line in _parsed(lines):
            try:
                reader.read(line)
            except TunebaseError as error:
                raise error.within(f"line {number}: ") from None
    for name in reader.restored.families:
        base.written(name)
    return reader.restored


class _Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection, self.restored = connection, Restored([])
        self._checked: set[str] = set()

    def read(self, line: _Line) -> None:
        if line.model:
            self._model(line.model)
        if line.family:
            self._family(line.family)
        if line.instances:
            instances.add(self.connection, self._record(), line.instances)
        if line.cases:
            self._cases(line.cases)
        if line.job:
            self._job(line.job)
        for done in line.imported:
            imports.add(self.connection, families.get(self.connection, done.family).id, done)

    def _record(self) -> FamilyRecord:
        if not self.restored.families:
            raise InvalidInput("This line belongs to no family.")
        return families.get(self.connection, self.restored.families[-1], lock=True)

    def _model(self, model: _Model) -> None:
        file = ModelFile(base64.b64decode(model.content), model.format)
        if file.id != model.described.id:
            raise InvalidInput("The model's content does not match its id.", "model")
        models.add(self.connection, file, model.described)

    def _family(self, given: _Family) -> None:
        family, standing = family_service.checked(given.definition), given.standing
        families.add(self.connection, family)
        self.restored.families.append(family.name)
        self._checked.clear()
        record = self._record()
        if record.instances or jobs.latest(self.connection, record.id, 1):
            family_service.add(self.connection, family)
        elif record.family != family:
            families.redefine(self.connection, record, family)
        record = self._record()
        pin = standing.pinned if record.standing.pinned is None else None
        merged = family_service.steered(
            record, family_service.Changes(pin=pin, ban=standing.banned, candidates=standing.candidates)
        )
        if standing.verified:
            self._check(record.family, standing.verified.configuration, {})
        families.set_standing(
            self.connection, record, replace(merged, verified=merged.verified or standing.verified)
        )

    def _cases(self, entries: list[Entry]) -> None:
        record = self._record()
        for entry in entries:
            self._check(record.family, entry.configuration, entry.context.conditions)
        new = cases.add(self.connection, record, entries).new
        self.restored.stored += new
        self.restored.duplicates += len(entries) - new

    def _job(self, given: _Job) -> None:
        try:
            jobs.get(self.connection, given.job.id)
        except NotFound:
            jobs.add(self.connection, self._record().id, given.job, given.plan)
            for number, trial in enumerate(given.trials):
                jobs.add_trial(self.connection, given.job.id, number, trial, None)

    def _check(self, family: Family, configuration: Configuration, conditions: Configuration) -> None:
        """A file can be edited, so its settings pass the same checks as any others."""
        if (spelling := canonical((configuration, conditions))) not in self._checked:
            if sort_settings(family, configuration, conditions).configuration != configuration:
                raise InvalidInput("This configuration is not in canonical form.", "configuration")
            self._checked.add(spelling)
