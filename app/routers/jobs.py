"""Jobs."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.domain.access import Role
from app.domain.job import Job
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.schemas.fields import Text
from app.schemas.jobs import JobIn, JobOut, ResumeIn
from app.services import jobs

routes = router("jobs")


def _shown(request: Request, job: Job, status: int = 200) -> Response:
    return reply(JobOut.of(job, jobs.workers_alive(base_of(request))), status)


@routes.post("/jobs", status_code=202, response_model=JobOut, openapi_extra=needs(Role.ADMIN))
def submit_job(request: Request, body: JobIn) -> Response:
    """Queue tuning work for the workers."""
    return _shown(request, jobs.submit(base_of(request), body.order()), 202)


@routes.get("/jobs", response_model=list[JobOut], openapi_extra=needs(Role.READ))
def list_jobs(
    request: Request, family: Text | None = None, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> Response:
    """The latest jobs, newest first."""
    workers = jobs.workers_alive(base_of(request))
    return reply([JobOut.of(job, workers) for job in jobs.latest(base_of(request), family, limit)])


@routes.get("/jobs/{id}", response_model=JobOut, openapi_extra=needs(Role.READ))
def get_job(request: Request, id: Text) -> Response:
    """A job's progress, and what it found."""
    return _shown(request, jobs.get(base_of(request), id))


@routes.post("/jobs/{id}/cancel", response_model=JobOut, openapi_extra=needs(Role.ADMIN))
def cancel_job(request: Request, id: Text) -> Response:
    """Stop a job. Its finished solves stay stored."""
    return _shown(request, jobs.cancel(base_of(request), id))


@routes.post("/jobs/{id}/resume", response_model=JobOut, openapi_extra=needs(Role.ADMIN))
def resume_job(request: Request, id: Text, body: ResumeIn | None = None) -> Response:
    """Carry on with a job that was stopped, or extend one with more budget."""
    return _shown(request, jobs.resume(base_of(request), id, body.budget if body else 0.0))
