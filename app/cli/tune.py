"""`tune`: submits a job and follows it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli import options
from app.cli.api import connect, family_path
from app.cli.family import definition, overlaid
from app.cli.job import follow, job_path, report
from app.cli.output import Json, document, note
from app.domain.errors import InvalidInput, TunebaseError


class Method(StrEnum):
    CAMPAIGN = "campaign"
    GUROBI_TUNER = "gurobi-tuner"
    RECHECK = "recheck"
    FILL = "fill"


def tune(
    files: Annotated[
        list[Path] | None, typer.Argument(exists=True, dir_okay=False, help="MPS or LP files.")
    ] = None,
    family: Annotated[str, typer.Option(help="Created from the files if it is new.")] = "assembly",
    solver: Annotated[options.Solver | None, typer.Option(help="A new family's solver.")] = None,
    budget: Annotated[float | None, typer.Option(help="Solver seconds in all; 900 by default.")] = None,
    method: Annotated[
        Method, typer.Option(help="recheck verifies again; fill makes the runs Hydra lacks.")
    ] = Method.CAMPAIGN,
    sample: Annotated[int | None, typer.Option(help="New instances to draw.")] = None,
    demand: Annotated[list[str] | None, typer.Option(help="An instance to tune on, as 100,120,90.")] = None,
    fixed: options.Fixed = None,
    kpi: options.KpiName = None,
    cutoff: options.Cutoff = None,
    seed: int | None = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Start this many; by default one, if none runs.")
    ] = None,
    resume: Annotated[str | None, typer.Option(help="Carry on with this job, adding any --budget.")] = None,
    detach: Annotated[bool, typer.Option("--detach", help="Only submit the job.")] = False,
    as_json: Json = False,
) -> None:
    """Tune a family, and serve what is verified."""
    with connect() as api:
        if resume:
            job = api.post(f"{job_path(resume)}/resume", {"budget": budget or 0})
        else:
            known = api.family(family)
            _check(known, family, files, solver, kpi, cutoff)
            instances = [options.instance(each, None, None, None) for each in demand or ()]
            instances += [{"model": api.upload(file)["id"]} for file in files or ()]
            settings = options.pairs(fixed, "--fixed")
            if known and settings:
                api.send("PATCH", family_path(family), {"fixed": overlaid(known["fixed"], settings)})
            elif known is None and files:
                api.post("/families", definition(family, solver, settings, kpi, cutoff))
            order = {"budget": budget, "sample": sample, "seed": seed}
            given = {name: value for name, value in order.items() if value is not None}
            job = api.post("/jobs", {"family": family, "method": method, "instances": instances, **given})
        try:
            job = job if detach else follow(api, job, workers)
        except KeyboardInterrupt:
            api.post(f"{job_path(job['id'])}/cancel")
            note(
                f"Stopped, with every finished solve kept. Carry on with: tunebase tune --resume {job['id']}"
            )
            raise typer.Exit(130) from None
    if as_json:
        document(job)
    elif job["status"] != "failed":
        report(job)
    if job["status"] == "failed":
        raise TunebaseError(job["error"], f"job {job['id']}")


def _check(
    known: dict[str, Any] | None,
    name: str,
    files: list[Path] | None,
    solver: str | None,
    kpi: str | None,
    cutoff: float | None,
) -> None:
    """Refuse before anything is uploaded."""
    if known is None:
        if files and not solver:
            raise InvalidInput(f"The new family {name!r} needs a solver: gurobi or highs.", "--solver")
        return
    if files and known["problem"] != "models":
        raise InvalidInput(f"The family {name!r} does not take model files. Name a new one.", "--family")
    for option, given, stored in (
        ("solver", solver, known["solver"]),
        ("kpi", kpi, known["kpi"]["name"]),
        ("cutoff", cutoff, known["kpi"]["cutoff"]),
    ):
        if given is not None and given != stored:
            raise InvalidInput(
                f"The family {name!r} already has the {option} {stored}. Name a new one.", f"--{option}"
            )
