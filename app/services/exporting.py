"""Writing a case base out: whole, as JSON Lines, or one family's cases for a spreadsheet."""

import base64
import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson
from sqlalchemy import Connection

from app.domain.case import Case
from app.domain.entry import Entry
from app.importers.csv_writer import write_csv
from app.services.base import Base
from app.storage import cases, families, imports, instances, jobs, models
from app.storage.families import FamilyRecord

FORMAT = 1


def everything(base: Base) -> Iterator[bytes]:
    """One moment of the whole base, without its tokens. Each line is `{kind: content}`."""
    with base.database.read() as connection:
        yield _line("tunebase", {"format": FORMAT})
        for model_id in models.ids(connection):
            model, described = models.file(connection, model_id), models.described(connection, model_id)
            content = base64.b64encode(model.content).decode()
            yield _line("model", {"described": described, "format": model.format, "content": content})
        for record in families.every(connection):
            yield from _family(connection, record)
        yield _line("imported", imports.every(connection))
        # Proves that the file is whole.
        yield _line("end", True)


def _family(connection: Connection, record: FamilyRecord) -> Iterator[bytes]:
    yield _line("family", {"definition": record.family, "standing": record.standing})
    stored = instances.every(connection, record.id)
    while some := list(islice(stored, 5000)):
        yield _line("instances", some)
    for page in cases.pages(connection, record.id):
        for entry in page:
            entry.id = None
        yield _line("cases", page)
    for job in reversed(jobs.latest(connection, record.id)):
        trials = [trial for _, trial, _ in jobs.read_trials(connection, job.id)]
        yield _line("job", {"job": job, "plan": jobs.plan(connection, job.id), "trials": trials})


def _line(kind: str, content: Any) -> bytes:
    return orjson.dumps({kind: content}, option=orjson.OPT_APPEND_NEWLINE)


def spreadsheet(base: Base, family: str) -> str:
    stream = io.StringIO(newline="")
    with base.database.read() as connection:
        record = families.get(connection, family)
        told = (as_told(entry) for page in cases.pages(connection, record.id) for entry in page)
        write_csv(told, record.family.features, stream)
    return stream.getvalue()


def as_told(entry: Entry) -> Case:
    instance, context = entry.instance, entry.context
    return Case(
        configuration=entry.configuration,
        status=entry.status,
        kpi=entry.kpi,
        given={**(instance.data or {}), "features": instance.features},
        instance=instance.name,
        seed=entry.seed,
        cutoff=entry.cutoff,
        conditions=context.conditions,
        solver_version=context.solver_version,
        machine=context.machine,
        source=entry.source,
        warnings=entry.warnings,
        key=entry.key,
    )
