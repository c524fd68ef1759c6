"""Jobs and their trials."""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

import orjson
from sqlalchemy import Connection, Row, func, insert, or_, select, update

from app.domain.errors import NotFound
from app.domain.job import OPEN, Job, JobStatus, Plan
from app.domain.run import Outcome, Trial
from app.storage.rows import dump, load
from app.storage.tables import families, jobs, plans, trials

_JOBS = select(*(c for c in jobs.c if c.name != "family_id"), families.c.name.label("family")).join(families)


def _job(row: Row) -> Job:
    findings = orjson.loads(row.findings) if row.findings else None
    return Job(**{**row._asdict(), "status": JobStatus(row.status), "findings": findings})


def add(connection: Connection, family_id: int, job: Job, plan: Plan) -> None:
    columns = asdict(job) | {"family_id": family_id, "findings": job.findings and dump(job.findings)}
    del columns["family"]
    connection.execute(insert(jobs).values(columns))
    connection.execute(insert(plans).values(job_id=job.id, content=dump(plan)))


def get(connection: Connection, job_id: str, lock: bool = False) -> Job:
    query = _JOBS.where(jobs.c.id == job_id)
    row = connection.execute(query.with_for_update(of=jobs, key_share=True) if lock else query).one_or_none()
    if row is None:
        raise NotFound(f"There is no job {job_id!r}.", "id")
    return _job(row)


def latest(connection: Connection, family_id: int | None = None, most: int | None = None) -> list[Job]:
    query = _JOBS if family_id is None else _JOBS.where(jobs.c.family_id == family_id)
    return [_job(row) for row in connection.execute(query.order_by(jobs.c.created.desc()).limit(most))]


def open_ids(connection: Connection) -> Sequence[str]:
    """Oldest first."""
    return connection.scalars(select(jobs.c.id).where(jobs.c.status.in_(OPEN)).order_by(jobs.c.created)).all()


def counts(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(jobs.c.status, func.count()).group_by(jobs.c.status)).all())


def plan(connection: Connection, job_id: str) -> Plan:
    return load(Plan, connection.scalars(select(plans.c.content).where(plans.c.job_id == job_id)).one())


def change(connection: Connection, job_id: str, **columns: Any) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(columns))


def close(connection: Connection, job_id: str, status: JobStatus, error: str | None = None) -> None:
    change(connection, job_id, status=status, error=error, finished=time.time(), phase=None)


def set_findings(connection: Connection, job_id: str, findings: Any) -> None:
    change(connection, job_id, findings=dump(findings))


def read_trials(
    connection: Connection, job_id: str, start: int = 0, also: Collection[int] = ()
) -> list[tuple[int, Trial, str | None]]:
    """The number, trial and worker of those from `start` on, and of those in `also`."""
    wanted = or_(trials.c.number >= start, trials.c.number.in_(also))
    query = select(trials).where(trials.c.job_id == job_id, trials.c.number >= min([start, *also]), wanted)
    return [
        (
            row.number,
            replace(load(Trial, row.content), outcome=row.outcome and load(Outcome, row.outcome)),
            row.worker,
        )
        for row in connection.execute(query.order_by(trials.c.number))
    ]


def add_trial(connection: Connection, job_id: str, number: int, trial: Trial, worker: str | None) -> None:
    content, outcome = dump(replace(trial, outcome=None)), trial.outcome and dump(trial.outcome)
    connection.execute(
        insert(trials),
        {"job_id": job_id, "number": number, "content": content, "outcome": outcome, "worker": worker},
    )


def hand_trial(connection: Connection, job_id: str, number: int, worker: str) -> None:
    connection.execute(
        update(trials).where(trials.c.job_id == job_id, trials.c.number == number).values(worker=worker)
    )


def end_trial(connection: Connection, job_id: str, number: int, outcome: Outcome) -> bool:
    """Whether this was the first outcome for the trial. Only the first is kept and counted."""
    waiting = update(trials).where(
        trials.c.job_id == job_id, trials.c.number == number, trials.c.outcome.is_(None)
    )
    if not connection.execute(waiting.values(outcome=dump(outcome))).rowcount:
        return False
    change(connection, job_id, spent=jobs.c.spent + outcome.seconds, runs=jobs.c.runs + 1)
    return True
