"""`import`: results from files, or a whole base from an export."""

import gc
from contextlib import nullcontext
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from app.cli import options
from app.cli.api import Api, connect
from app.cli.exporting import opened
from app.cli.output import Json, document, note, say, settings, table
from app.cli.solve import family_from
from app.domain.case import Case
from app.domain.errors import InvalidInput
from app.domain.family import Family, Kpi

if TYPE_CHECKING:
    from app.importers import Reading

EXPORT_START = b'{"tunebase":'
SHOWN_CASES = 20
CASE_FIELDS = [field.name for field in fields(Case) if field.name != "given"]


def import_(
    files: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, help="Logs, CSV, ASlib folders, parameter files, or an export."),
    ] = None,
    family: Annotated[str | None, typer.Option(help="Created from the files if it is new.")] = None,
    solver: Annotated[
        options.Solver | None, typer.Option(help="Whose parameters a table's columns are.")
    ] = None,
    kpi: options.KpiName = None,
    cutoff: options.Cutoff = None,
    features: Annotated[
        str | None, typer.Option(help="A table's feature columns, separated by commas.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what was read, and store nothing.")
    ] = False,
    list_: Annotated[bool, typer.Option("--list", help="List earlier imports.")] = False,
    withdraw: Annotated[
        str | None, typer.Option(help="Remove all that the import with this id added.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Store results from files, all or nothing. Importing twice adds nothing."""
    if list_ or withdraw:
        _earlier(withdraw, as_json)
    elif not files:
        raise InvalidInput("Name the files to import.", "FILES")
    elif any(map(_is_export, files)):
        _restore(files, dry_run, as_json)
    else:
        names = None if features is None else [name.strip() for name in features.split(",") if name.strip()]
        hints = {"solver": solver and solver.value, "kpi": kpi, "cutoff": cutoff, "features": names}
        # A large table makes millions of objects and no cycles. Searching for them took a third of the time.
        gc.disable()
        try:
            _import(files, family if family or dry_run else _folder_name(files), hints, dry_run, as_json)
        finally:
            gc.enable()


def _earlier(withdraw: str | None, as_json: bool) -> None:
    with connect() as api:
        found = (
            api.send("DELETE", f"/imports/{quote(withdraw, safe='')}").json()
            if withdraw
            else api.get("/imports")
        )
    if as_json:
        document(found)
        return
    listed = [found] if withdraw else found
    rows = ({name: each[name] for name in ("id", "family", "name", "cases")} for each in listed)
    table(rows, "Withdrawn" if withdraw else "Imports")


def _folder_name(files: list[Path]) -> str:
    """An ASlib scenario names its own family."""
    if len(files) > 1 or not files[0].is_dir():
        raise InvalidInput("Name the family that these results belong to.", "--family")
    return files[0].resolve().name


def _import(
    files: list[Path], family: str | None, hints: dict[str, Any], dry_run: bool, as_json: bool
) -> None:
    with connect() if family else nullcontext() as api:
        status = api.family(family) if api and family else None
        known = family_from(status) if status else None
        reading = _read(files, known, hints)
        if dry_run or api is None:
            _preview(reading, as_json)
            return
        stored = _store(
            api, files, reading, known.name if known else _new_family(str(family), reading, hints)
        )
    _tell(stored, f"{stored['candidates']} candidates in {family}", as_json)


def _tell(receipt: dict[str, Any], besides: str, as_json: bool) -> None:
    if as_json:
        document(receipt)
        return
    say(f"Stored {receipt['stored']} cases and {besides}.")
    if receipt["duplicates"]:
        say(f"{receipt['duplicates']} cases were there already.")
    if receipt.get("id"):
        say(f"To undo: tunebase import --withdraw {receipt['id']}")


def _new_family(name: str, reading: "Reading", hints: dict[str, Any]) -> dict[str, Any]:
    chosen = {"name": hints["kpi"], "cutoff": hints["cutoff"]}
    kpi = asdict(reading.kpi or Kpi()) | {field: value for field, value in chosen.items() if value}
    if reading.kpi and reading.kpi.name != kpi["name"]:
        # The files' limit is in another KPI's units.
        kpi["cutoff"] = hints["cutoff"]
    return {"name": name, "solver": reading.solver, "features": reading.features, "kpi": kpi}


def _store(api: Api, files: list[Path], reading: "Reading", family: str | dict[str, Any]) -> dict[str, Any]:
    name = ", ".join(file.resolve().name for file in files)[:200]
    cases = list(map(_told, reading.cases))
    return api.post(
        "/imports", {"name": name, "family": family, "cases": cases, "candidates": reading.candidates}
    )


def _read(files: list[Path], family: Family | None, hints: dict[str, Any]) -> "Reading":
    from app.importers import read
    from app.importers.joining import joined

    reading = joined([read(file, family, **hints) for file in files])
    for remark in dict.fromkeys(reading.notes):
        note(remark)
    return reading


def _told(case: Case) -> dict[str, Any]:
    """The case as the API takes it. Features that follow from the instance's data are left to the service."""
    given = {name: value for name, value in case.given.items() if name != "features"} or case.given
    return {name: getattr(case, name) for name in CASE_FIELDS} | given


def _preview(reading: "Reading", as_json: bool) -> None:
    cases = list(map(_told, reading.cases))
    if as_json:
        rest = ("candidates", "tunings", "solver", "features", "kpi", "notes")
        document({"cases": cases} | {name: getattr(reading, name) for name in rest})
        return
    rows = (
        {
            "from": case["origin"],
            "instance": case["instance"],
            "configuration": settings(case["configuration"]),
            "status": case["status"],
            "kpi": settings(case["kpi"]) if case["kpi"] else None,
            "seed": case["seed"],
        }
        for case in cases[:SHOWN_CASES]
    )
    table(rows, f"{min(len(cases), SHOWN_CASES)} of {len(cases)} cases")
    for candidate in reading.candidates:
        say(f"Candidate: {settings(candidate)}")
    say("Nothing was stored.")


def _is_export(file: Path) -> bool:
    try:
        with opened(file, "rb") as stream:
            return stream.read(len(EXPORT_START)) == EXPORT_START
    except OSError:
        return False


def _restore(files: list[Path], dry_run: bool, as_json: bool) -> None:
    if len(files) > 1:
        raise InvalidInput("Import an export on its own.", "FILES")
    with opened(files[0], "rb") as stream:
        if dry_run:
            from app.importers import Reading
            from app.services.restoring import cases_in

            _preview(Reading(list(cases_in(stream))), as_json)
            return
        with connect() as api:
            restored = api.send("POST", "/restore", content=iter(lambda: stream.read(2**20), b"")).json()
    _tell(restored, f"{len(restored['families'])} families", as_json)
