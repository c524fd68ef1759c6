"""`job`: listing, following and cancelling jobs."""

import time
from typing import Any
from urllib.parse import quote

import typer

from app.cli import options
from app.cli.api import Api, connect
from app.cli.output import Json, document, interval, note, progress, say, settings, table
from app.cli.workers import OwnWorkers, can_reach

commands = typer.Typer(help="List, show and cancel jobs.", no_args_is_help=True)
POLL_SECONDS = 0.3


def job_path(job_id: str) -> str:
    return f"/jobs/{quote(job_id, safe='')}"


@commands.command("list")
def list_(family: options.Family = None, as_json: Json = False) -> None:
    """The latest jobs."""
    with connect() as api:
        jobs = api.get("/jobs", family=family)
    columns = ("id", "family", "method", "status", "spent", "budget", "runs")
    document(jobs) if as_json else table({name: job[name] for name in columns} for job in jobs)


@commands.command()
def show(id: str, as_json: Json = False) -> None:
    """A job, and what it found."""
    with connect() as api:
        job = api.get(job_path(id))
    document(job) if as_json else report(job)


@commands.command()
def cancel(id: str, as_json: Json = False) -> None:
    """Stop a job. `tune --resume` carries on with it."""
    with connect() as api:
        job = api.post(f"{job_path(id)}/cancel")
    document(job) if as_json else report(job)


def follow(api: Api, job: dict[str, Any], workers: int | None = None) -> dict[str, Any]:
    """Show progress until the job ends. Starts `workers` of its own, or one whenever none is running."""
    with OwnWorkers() as own, progress() as update:
        tried = False
        while job["status"] in ("queued", "running"):
            if not tried and (workers or not job["workers"]):
                tried = True
                if can_reach(job["id"]):
                    own.start(workers or 1)
                else:
                    note("Waiting for a worker. Start one beside the server's database: tunebase worker")
            update(f"{job['phase'] or job['status']}, {job['runs']} runs", job["progress"], 1)
            time.sleep(POLL_SECONDS)
            job = api.get(job_path(job["id"]))
    return job


def report(job: dict[str, Any]) -> None:
    spent = f"{job['spent']:.0f} of {job['budget']:.0f} solver seconds"
    say(f"Job {job['id']} is {job['status']}: {job['runs']} runs, {spent}.")
    if job["error"]:
        say(job["error"])
    if not (findings := job["findings"]):
        return
    say(findings["summary"])
    details = findings["details"]
    if findings["verified"] is not None:
        say(f"Now recommended: {settings(findings['verified'])}")
    if check := details.get("check"):
        slowdown, payback = check.get("worst_slowdown"), check.get("payback_solves")
        row = {
            "instances": check.get("instances"),
            f"{'gap' if check.get('measure') == 'gap' else 'KPI'} saved (95%)": interval(check.get("gain")),
            "seconds saved (95%)": interval(check.get("seconds_gain")),
            "worst case": slowdown and f"{slowdown:.2f} x the default",
            "pays back after": payback and f"{payback:.0f} solves",
        }
        table([row], "The last check")
    if ablation := details.get("ablation"):
        table(
            ({**step, "contribution": f"{step['contribution']:.0%}"} for step in ablation),
            "What each parameter contributes (estimated)",
        )
