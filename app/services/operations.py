"""What an operator watches."""

from dataclasses import dataclass

from app.domain.job import JobStatus
from app.services.base import Base
from app.storage import families, jobs, workers


@dataclass(frozen=True)
class Census:
    cases: dict[str, int]
    jobs: dict[str, int]
    workers: int


def census(base: Base) -> Census:
    with base.database.read() as connection:
        return Census(
            {record.family.name: record.cases for record in families.every(connection)},
            {status.value: 0 for status in JobStatus} | jobs.counts(connection),
            len(workers.alive(connection)),
        )
