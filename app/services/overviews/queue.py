"""The jobs, and what more could be started."""

from dataclasses import dataclass

from app.domain.job import OPEN, Job
from app.services import jobs, status
from app.services.base import Base
from app.storage import families

ENDED_JOBS, SCANNED_JOBS = 20, 200


@dataclass(frozen=True)
class Queue:
    jobs: list[Job]
    """Those that are open, then the latest that ended."""
    workers: int
    tunable: list[str]
    """The families that have a solver and a way to get models."""


def of(base: Base) -> Queue:
    latest, names = jobs.latest(base, None, SCANNED_JOBS), status.names(base)
    with base.database.read() as connection:
        known = [families.get(connection, name).family for name in names]
    ended = [job for job in latest if job.status not in OPEN]
    return Queue(
        [job for job in latest if job.status in OPEN] + ended[:ENDED_JOBS],
        jobs.workers_alive(base),
        [family.name for family in known if family.solver and family.problem != "features"],
    )
