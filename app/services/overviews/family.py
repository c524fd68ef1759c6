"""All that is known about one family's gain."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from app.domain.errors import NotFound
from app.domain.job import OPEN, Job
from app.domain.standing import Verified
from app.services import evaluations, jobs
from app.services.base import Base
from app.services.overviews import instance_map, summaries
from app.services.overviews.instance_map import InstanceMap
from app.services.overviews.summaries import Summary
from app.services.snapshots.refit import Learnt
from app.services.snapshots.view import View

if TYPE_CHECKING:
    from app.evaluation import Evaluation

MAPPED_INSTANCES, RECENT_JOBS = 400, 20


@dataclass(frozen=True)
class Pair:
    instance: str | None
    baseline: float
    recommended: float


@dataclass(frozen=True)
class Overview:
    summary: Summary
    evaluation: "Evaluation | None"
    """None without cases, and while the first is being computed."""
    behind: bool
    """Whether an evaluation of newer cases is still to come."""
    failing: bool
    """Whether the latest attempt at it failed."""
    cross_validated: list[Pair]
    map: InstanceMap | None
    check: dict[str, Any] | None
    """The check that verified what is served, or else the latest."""
    campaign: dict[str, Any] | None
    """The details of the latest campaign's findings."""
    open_jobs: list[Job]
    tuning: bool
    """Whether a worker is alive to carry on with them."""

    @property
    def checked(self) -> list[Pair]:
        """The check's runs, if they verified what is served and are in the units of the KPI."""
        if not (self.summary.verified and self.check and self.check["measure"] == "kpi"):
            return []
        return [
            Pair(pair["instance"][1:] if pair["instance"][0] == "=" else None, pair["default"], pair["tuned"])
            for pair in self.check["pairs"]
        ]

    @property
    def served_as_checked(self) -> bool:
        """Whether the check's runs are of what is served, which has no estimate of its own then."""
        return bool(self.checked) and not (self.summary.served and self.summary.served.estimate)

    @property
    def pairs(self) -> list[Pair]:
        return self.checked if self.served_as_checked else self.cross_validated

    @property
    def slowdowns(self) -> list[Pair]:
        sign = 1 if self.summary.status.kpi.direction == "min" else -1
        return [pair for pair in self.pairs if sign * (pair.recommended - pair.baseline) > 0]

    @property
    def settled(self) -> bool:
        return self.summary.settled and not self.behind and not self.open_jobs


def of(base: Base, name: str, wait: bool = False) -> Overview:
    """With `wait`, every figure is from all the cases acknowledged so far."""
    view = base.snapshot(name).refresh()
    summary = summaries.of(base, name, MAPPED_INSTANCES, wait, view)
    recent = jobs.latest(base, name, RECENT_JOBS)
    open_jobs = [job for job in recent if job.status in OPEN]
    tuning = bool(open_jobs and jobs.workers_alive(base))
    learnt = _evaluation(base, view, wait, tuning)
    pairs = learnt.value.pairs if learnt else ()
    findings = [job.findings["details"] for job in recent if job.findings]
    latest_check = next((details["check"] for details in findings if "check" in details), None)
    return Overview(
        summary,
        learnt.value if learnt else None,
        bool(view.table.record.cases) and (learnt is None or learnt.version < view.version),
        base.snapshot(name).evaluation(evaluations.USUAL).failed,
        [Pair(view.table.names[pair.instance], pair.baseline, pair.recommended) for pair in pairs],
        instance_map.of(view, summary.served.instances) if summary.served else None,
        _proof(base, summary.verified) if summary.verified else latest_check,
        next((details for details in findings if details.get("trajectory")), None),
        open_jobs,
        tuning,
    )


def _evaluation(base: Base, view: View, wait: bool, tuning: bool) -> "Learnt[Evaluation] | None":
    name = view.table.record.family.name
    if not view.table.record.cases:
        return None
    if wait:
        return evaluations.current(base, name)
    # An open page would otherwise keep a core busy beside the solves that are being timed.
    learnt = (
        base.snapshot(name).evaluation(evaluations.USUAL).learnt if tuning else evaluations.latest(base, name)
    )
    # After a deletion or a ban, it would show what is gone, and its instances may be numbered differently.
    return learnt if learnt and learnt.upheaval == view.upheaval else None


def _proof(base: Base, verified: Verified) -> dict[str, Any] | None:
    """A job that was extended has since made another check, and a restored base may lack the job."""
    with suppress(NotFound):
        check = (jobs.get(base, verified.job).findings or {}).get("details", {}).get("check")
        if check and verified.gain and check.get("gain") == asdict(verified.gain):
            return check
    return None
