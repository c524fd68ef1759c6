"""Submitting and following jobs."""

from dataclasses import dataclass

from pydantic import ConfigDict, Field, StrictInt

from app.domain import limits
from app.domain.job import Job, Method
from app.schemas.fields import Body, Finite, InstanceIn, Text
from app.services.jobs import Order


class NamedInstance(InstanceIn):
    instance: Text | None = None


class JobIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"family": "assembly", "budget": 60}]})

    family: Text = "assembly"
    method: Method = "campaign"
    budget: Finite = Field(900.0, gt=0, le=limits.BUDGET, description="Solver seconds, summed over workers.")
    sample: StrictInt | None = Field(
        None, ge=0, le=limits.JOB_INSTANCES, description="New instances to draw."
    )
    instances: list[NamedInstance] = Field(
        [], max_length=limits.JOB_INSTANCES, description="Instead of the stored ones."
    )
    seed: StrictInt | None = Field(None, ge=0, lt=10**9)

    def order(self) -> Order:
        given = [(instance.given(), instance.instance) for instance in self.instances]
        return Order(self.family, self.method, self.budget, self.sample, given, self.seed)


class ResumeIn(Body):
    budget: Finite = Field(0.0, ge=0, le=limits.BUDGET, description="Solver seconds to add.")


@dataclass(frozen=True)
class JobOut(Job):
    progress: float = 0.0
    workers: int = 0
    """How many are alive, on any job."""

    @classmethod
    def of(cls, job: Job, workers: int) -> "JobOut":
        progress = 1.0 if job.status == "done" else min(job.spent / job.budget, 0.99)
        return cls(**vars(job), progress=progress, workers=workers)
