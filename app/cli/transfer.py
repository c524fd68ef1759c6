"""`import` and `export`."""

import gzip
import sys
from contextlib import nullcontext
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from app.cli import options
from app.cli.api import Api, checked, connect, family_path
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
        with connect() as api:
            done = (
                [api.send("DELETE", f"/imports/{quote(withdraw, safe='')}").json()]
                if withdraw
                else api.get("/imports")
            )
        rows = ({name: each[name] for name in ("id", "family", "name", "cases")} for each in done)
        document(done[0] if withdraw else done) if as_json else table(
            rows, "Withdrawn" if withdraw else "Imports"
        )
        return
    if not files:
        raise InvalidInput("Name the files to import.", "FILES")
    if any(map(_is_export, files)):
        _restore(files, dry_run, as_json)
        return
    if family is None and not dry_run:
        if len(files) > 1 or not files[0].is_dir():
            raise InvalidInput("Name the family that these results belong to.", "--family")
        family = files[0].resolve().name
    names = None if features is None else [name.strip() for name in features.split(",") if name.strip()]
    hints = {"solver": solver and solver.value, "kpi": kpi, "cutoff": cutoff, "features": names}
    with connect() if family else nullcontext() as api:
        status = api.family(family) if api and family else None
        reading = _read(files, status and family_from(status), hints)
        cases = [_told(case) for case in reading.cases]
        if dry_run or api is None:
            _preview(reading, cases, as_json)
            return
        measure = asdict(reading.kpi or Kpi()) | {
            name: value for name, value in (("name", kpi), ("cutoff", cutoff)) if value
        }
        created = {"name": family, "solver": reading.solver, "features": reading.features, "kpi": measure}
        name = ", ".join(file.name for file in files)[:200] or str(family)
        stored = api.post(
            "/imports",
            {
                "name": name,
                "family": family if status else created,
                "cases": cases,
                "candidates": reading.candidates,
            },
        )
    if as_json:
        document(stored)
    else:
        say(
            f"Stored {stored['stored']} cases and {stored['candidates']} candidates in {family}; {stored['duplicates']} cases were there already."
        )
        if stored["id"]:
            say(f"To undo: tunebase import --withdraw {stored['id']}")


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


def _preview(reading: "Reading", cases: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        document(
            {
                "cases": cases,
                "candidates": reading.candidates,
                "tunings": reading.tunings,
                "solver": reading.solver,
                "features": reading.features,
                "kpi": reading.kpi,
            }
        )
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


def _opened(file: Path, mode: str) -> Any:
    return gzip.open(file, mode) if file.suffix.lower() == ".gz" else file.open(mode)


def _is_export(file: Path) -> bool:
    try:
        with _opened(file, "rb") as stream:
            return stream.read(len(EXPORT_START)) == EXPORT_START
    except OSError:
        return False


def _restore(files: list[Path], dry_run: bool, as_json: bool) -> None:
    if len(files) > 1:
        raise InvalidInput("Import an export on its own.", "FILES")
    with _opened(files[0], "rb") as stream:
        if dry_run:
            from app.importers import Reading
            from app.services.restoring import cases_in

            _preview(Reading(), [_told(case) for case in cases_in(stream)], as_json)
            return
        with connect() as api:
            restored = api.send("POST", "/restore", content=iter(lambda: stream.read(2**20), b"")).json()
    summary = f"Stored {restored['stored']} cases in {len(restored['families'])} families; {restored['duplicates']} were there already."
    document(restored) if as_json else say(summary)


def export(
    file: Annotated[
        Path | None,
        typer.Argument(dir_okay=False, help="*.jsonl, *.jsonl.gz or *.csv; standard output if left out."),
    ] = None,
    family: Annotated[str | None, typer.Option(help="Write this family's cases as CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Write the whole base, which `import` reads back, or one family's cases for a spreadsheet."""
    suffixes = [suffix.lower() for suffix in file.suffixes] if file else []
    if family and file and ".csv" not in suffixes:
        raise InvalidInput(
            "One family is written as CSV: name the file *.csv, or leave out --family.", "FILE"
        )
    if as_json and not file:
        raise InvalidInput(
            "With --json, standard output holds the summary. Name a file for the export.", "FILE"
        )
    with connect() as api:
        path = (
            f"{family_path(family or _only_family(api))}/cases.csv"
            if family or ".csv" in suffixes
            else "/export"
        )
        with api.client.stream("GET", path) as response:
            chunks = checked(response).iter_bytes()
            if file is None:
                sys.stdout.buffer.writelines(chunks)
                return
            # An export that fails half way must not replace the last good one.
            partial = file.with_name(f".partial-{file.name}")
            try:
                with _opened(partial, "wb") as stream:
                    stream.writelines(chunks)
                partial.replace(file)
            finally:
                partial.unlink(missing_ok=True)
    document({"file": str(file), "bytes": file.stat().st_size}) if as_json else note(f"Wrote {file}")


def _only_family(api: Api) -> str:
    names = [family["name"] for family in api.get("/families") if family["cases"]]
    if len(names) != 1:
        raise InvalidInput(
            f"A CSV file holds one family. These have cases: {', '.join(names) or 'none'}.", "--family"
        )
    return names[0]
