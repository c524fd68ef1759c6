"""Submitting, following, cancelling and resuming jobs."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from secrets import randbelow, token_hex
from typing import Any

import numpy as np
from sqlalchemy import Connection

from app.domain import limits
from app.domain.entry import Entry
from app.domain.errors import Conflict, InvalidInput, TunebaseError
from app.domain.family import Family, Instance
from app.domain.job import OPEN, Job, JobStatus, Method, Plan
from app.domain.run import Outcome, Trial
from app.domain.values import Configuration
from app.selectors.portfolio import portfolio
from app.services import models
from app.services.base import Base
from app.services.checking import instance_of
from app.services.snapshots.comparable import Comparable, differences
from app.services.snapshots.view import View
from app.storage import cases, families, instances, jobs, workers
from app.tuning.history import require_tunable
from app.tuning.holdout import instances_wanted

EARLIER_RUNS, STORED_INSTANCES, TUNER_INSTANCES = 5000, 200, 3


@dataclass(frozen=True)
class Order:
    family: str
    method: Method
    budget: float
    sample: int | None = None
    instances: Sequence[tuple[Mapping[str, Any], str | None]] = ()
    """Each as it was given, with its name."""
    seed: int | None = None


def submit(base: Base, order: Order) -> Job:
    view = base.snapshot(order.family).refresh()
    record = view.table.record
    _check_tunable(record.family, order.method)
    seed = randbelow(10**6) if order.seed is None else order.seed
    given = _given(base, view, order)
    with base.database.read() as connection:
        chosen = _instances(connection, view, order, given, seed)
        candidates = _candidates(connection, view, order.method)
        if order.method == "fill":
            stored = [
                e
                for page in cases.pages(connection, record.id)
                for e in page
                if e.configuration in candidates
            ]
        else:
            stored = cases.latest(connection, record.id, EARLIER_RUNS)
    banned = [view.table.catalogue[number] for number in sorted(view.lesson.excluded)]
    verified = record.standing.verified
    serving = verified.configuration if verified and verified.configuration not in banned else None
    plan = Plan(
        chosen,
        seed,
        _earlier(record.family, stored),
        [c for c in candidates if c not in banned],
        serving,
        banned,
    )
    job = Job(token_hex(6), order.family, order.method, JobStatus.QUEUED, order.budget, time.time())
    with base.database.write() as connection:
        _check_room(connection)
        # Refuses a name that is known with other content now, rather than when its first run is stored.
        record = families.get(connection, order.family, lock=True)
        instances.add(connection, record, given, "instances.")
        jobs.add(connection, record.id, job, plan)
    return job


def get(base: Base, job_id: str) -> Job:
    with base.database.read() as connection:
        job = jobs.get(connection, job_id)
    if job.status not in OPEN:
        # Whoever sees a job end must be served what it found.
        base.written(job.family)
    return job


def latest(base: Base, family: str | None, most: int) -> list[Job]:
    with base.database.read() as connection:
        return jobs.latest(connection, None if family is None else families.get(connection, family).id, most)


def cancel(base: Base, job_id: str) -> Job:
    """Its finished solves stay stored. A job that has already ended is left as it is."""
    with base.database.write() as connection:
        if jobs.get(connection, job_id, lock=True).status in OPEN:
            jobs.close(connection, job_id, JobStatus.CANCELLED)
        return jobs.get(connection, job_id)


def resume(base: Base, job_id: str, more: float) -> Job:
    """Carry on where the job stopped, with `more` solver seconds added to its budget."""
    with base.database.write() as connection:
        job = jobs.get(connection, job_id, lock=True)
        if job.status == JobStatus.DONE and not more:
            raise Conflict("The job is done. Extend it by giving more budget.", "budget")
        if more and job.method == "gurobi-tuner":
            raise InvalidInput("Gurobi's tuner cannot take up where it stopped. Submit a new job.", "budget")
        if job.status not in OPEN:
            _check_room(connection)
            jobs.change(connection, job_id, status=JobStatus.QUEUED, error=None, finished=None)
        jobs.change(connection, job_id, budget=job.budget + more)
        return jobs.get(connection, job_id)


def workers_alive(base: Base) -> int:
    with base.database.read() as connection:
        return len(workers.alive(connection))


def _check_tunable(family: Family, method: Method) -> None:
    if family.solver is None:
        raise InvalidInput(
            f"The family {family.name!r} has no solver to run. Post its results to /cases.", "family"
        )
    if method == "gurobi-tuner" and family.solver != "gurobi":
        raise InvalidInput("Only Gurobi has a tuner of its own. Use the method 'campaign'.", "method")
    require_tunable(family)


def _check_room(connection: Connection) -> None:
    if len(jobs.open_ids(connection)) >= limits.OPEN_JOBS:
        raise Conflict(f"{limits.OPEN_JOBS} jobs are already queued or running. Cancel one or wait.")


def _given(base: Base, view: View, order: Order) -> list[Instance]:
    found: list[Instance] = []
    try:
        for given, name in order.instances:
            instance = instance_of(view.problem, given, partial(models.features, base), name)
            if instance.data is None:
                raise InvalidInput("Features alone cannot be solved.", view.problem.fields[0])
            found.append(instance)
    except TunebaseError as error:
        raise error.within(f"instances.{len(found)}.") from None
    return found


def _instances(
    connection: Connection, view: View, order: Order, given: list[Instance], seed: int
) -> list[Instance]:
    """Those given, or else those stored, and as many sampled ones as were asked for or the method wants."""
    problem, record = view.problem, view.table.record
    wanted = order.sample
    if wanted is None:
        usual = TUNER_INSTANCES if order.method == "gurobi-tuner" else instances_wanted(order.budget)
        wanted = 0 if given or order.method == "fill" else usual
    sampled = [problem.instance(drawn) for drawn in problem.sample(wanted, np.random.default_rng(seed))]
    if order.sample and not sampled:
        raise InvalidInput(
            f"The family {order.family!r} cannot sample instances. Give them as `instances`.", "sample"
        )
    stored = []
    if not given and not (sampled and order.method == "gurobi-tuner"):
        most = {"fill": limits.JOB_INSTANCES, "gurobi-tuner": TUNER_INSTANCES}.get(
            order.method, STORED_INSTANCES
        )
        stored = instances.solvable(connection, record.id, most)
    # One model under two names is still one instance, and must not be both tuned on and held back.
    chosen = list({instance.content: instance for instance in (*sampled, *stored, *given)}.values())
    if not chosen:
        raise InvalidInput(
            f"The family {order.family!r} has no instance that a worker can solve. Give some.", "instances"
        )
    return chosen


def _candidates(connection: Connection, view: View, method: Method) -> list[Configuration]:
    record = view.table.record
    if method == "fill":
        return [view.table.catalogue.ranked(rank) for rank in portfolio(view.lesson.evidence())]
    verified = record.standing.verified
    found = jobs.get(connection, verified.job).findings if verified and method == "recheck" else None
    portfolio_found = (found or {}).get("details", {}).get("portfolio", [])
    return [*portfolio_found, *record.standing.candidates]


def _earlier(family: Family, stored: Iterable[Entry]) -> list[Trial]:
    """The runs under the family's own conditions: for each instance, those that compare with its latest."""
    own = [entry for entry in stored if not differences(family, entry.context.conditions)]
    groups = Comparable.of(family, [entry.context for entry in own]).group.tolist()
    keys = [entry.instance.key for entry in own]
    latest_group = dict(zip(keys, groups, strict=True))
    trials = []
    for entry, key, group in zip(own, keys, groups, strict=True):
        if group == latest_group[key]:
            seconds = min(entry.kpi.get("runtime", 0.0), entry.kpi.get("cpu", np.inf))
            outcome = Outcome(entry.status, entry.kpi, seconds, entry.context.solver_version)
            cap = entry.cutoff or family.kpi.cutoff
            trials.append(
                Trial(key, entry.configuration, entry.seed or 0, cap, seconds, "earlier", outcome=outcome)
            )
    return trials
