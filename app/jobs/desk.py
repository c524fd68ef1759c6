"""One worker's view of one job: takes its next trial, and stores what came of it.

No worker leads. Each takes the job's lock, shows the search all trials so far, and records the one that it
takes. A trial's outcome and its case are stored in one transaction, so each is stored exactly once.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name

from sqlalchemy import Connection

from app.domain.entry import Context, Entry, newest
from app.domain.job import OPEN, Job, JobStatus, Method
from app.domain.model import ModelFile
from app.domain.run import Outcome, Trial
from app.domain.standing import Verified
from app.families import problem_of
from app.storage import cases, families, jobs, models, workers
from app.storage.database import Database
from app.tuning.check import LEAST_GAIN
from app.tuning.search import Brief, Findings, Pause, Search

SEARCHES: dict[Method, str] = {
    "campaign": "app.tuning.campaign:Campaign",
    "gurobi-tuner": "app.tuning.gurobi_tuner:GurobiTuner",
    "fill": "app.tuning.fill:Fill",
    "recheck": "app.tuning.recheck:Recheck",
}


class Desk:
    def __init__(self, database: Database, job_id: str, worker: str, machine: str) -> None:
        self.database, self.job_id, self.worker, self.machine = database, job_id, worker, machine
        with database.read() as connection:
            job = jobs.get(connection, job_id)
            self.family = families.get(connection, job.family).family
            self.plan = jobs.plan(connection, job_id)
        self.problem = problem_of(self.family)
        self.instances = {instance.key: instance for instance in self.plan.instances}
        self._method: Callable[[Brief], Search] = resolve_name(SEARCHES[job.method])
        self._budget, self._search = job.budget, self._method(self._brief(job))
        self._trials: list[Trial] = []
        self._running: dict[int, str | None] = {}

    def take(self, take_over: bool) -> tuple[int, Trial] | None:
        """A dead worker's trial or a new one, with its number. Ends the job when its search is done."""
        with self.database.write() as connection:
            job = jobs.get(connection, self.job_id, lock=True)
            if job.status not in OPEN:
                return None
            self._catch_up(connection, job)
            others = workers.alive(connection) - {self.worker} if self._running else set()
            for number, holder in self._running.items():
                if holder == self.worker or (take_over and holder not in others):
                    jobs.hand_trial(connection, job.id, number, self.worker)
                    jobs.change(connection, job.id, status=JobStatus.RUNNING)
                    return number, self._trials[number]
            trial = self._search.ask(self._trials)
            if isinstance(trial, Trial):
                jobs.add_trial(connection, job.id, len(self._trials), trial, self.worker)
                jobs.change(connection, job.id, status=JobStatus.RUNNING, phase=trial.phase)
                return len(self._trials), trial
            if trial is Pause.DONE and not self._running:
                findings = self._search.findings(self._trials)
                jobs.set_findings(connection, job.id, findings)
                self._publish(connection, job, findings)
                jobs.close(connection, job.id, JobStatus.DONE)
            return None

    def model(self, trial: Trial) -> ModelFile:
        data = self.instances[trial.instance].data
        assert data is not None
        if self.family.problem != "models":
            return self.problem.model(data)
        with self.database.read() as connection:
            return models.file(connection, data["model"])

    def store(self, number: int, trial: Trial, outcome: Outcome) -> None:
        entry = Entry(
            self.instances[trial.instance],
            trial.configuration,
            Context({}, outcome.solver_version, self.machine),
            outcome.status,
            outcome.kpi,
            trial.seed,
            trial.cap,
            "job",
            outcome.warnings,
            batch=self.job_id,
        )
        with self.database.write() as connection:
            jobs.get(connection, self.job_id, lock=True)
            if jobs.end_trial(connection, self.job_id, number, outcome) and not trial.tuner:
                record = families.get(connection, self.family.name, lock=True)
                # A crashed solver reports no version.
                entry.context = replace(
                    entry.context, solver_version=outcome.solver_version or record.solver_version
                )
                cases.add(connection, record, [entry])

    def is_open(self) -> bool:
        with self.database.read() as connection:
            return jobs.get(connection, self.job_id).status in OPEN

    def report(self) -> None:
        """Record what a job that was stopped had found."""
        with self.database.write() as connection:
            job = jobs.get(connection, self.job_id, lock=True)
            if job.status == JobStatus.CANCELLED:
                self._catch_up(connection, job)
                jobs.set_findings(connection, job.id, self._search.findings(self._trials))

    def _brief(self, job: Job) -> Brief:
        plan, features = self.plan, {key: instance.features for key, instance in self.instances.items()}
        return Brief(
            self.family,
            features,
            job.budget,
            plan.seed,
            plan.earlier,
            plan.candidates,
            plan.serving,
            plan.banned,
        )

    def _catch_up(self, connection: Connection, job: Job) -> None:
        if job.budget != self._budget:
            self._budget, self._search = job.budget, self._method(self._brief(job))
        for number, trial, holder in jobs.read_trials(
            connection, job.id, len(self._trials), list(self._running)
        ):
            self._trials[number : number + 1] = [trial]
            if trial.outcome:
                self._running.pop(number, None)
            else:
                self._running[number] = holder

    def _publish(self, connection: Connection, job: Job, findings: Findings) -> None:
        """Serve what was verified. A recheck withdraws a winner if it finds no gain, not if it is too short."""
        record = families.get(connection, self.family.name, lock=True)
        verified, check = record.standing.verified, findings.details.get("check")
        if findings.verified is not None:
            version = newest(trial.outcome.solver_version for trial in self._trials if trial.outcome)
            measure = (check or {}).get("measure", "kpi")
            verified = Verified(findings.verified, findings.gain, job.id, version, time.time(), measure)
        elif job.method == "recheck" and check and check.get("gain", {}).get("mean", 1) < LEAST_GAIN:
            verified = None
        families.set_standing(connection, record, replace(record.standing, verified=verified))
