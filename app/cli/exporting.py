"""`export`: the whole base, or one family's cases for a spreadsheet."""

import gzip
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.api import Api, checked, connect, family_path
from app.cli.output import Json, document, note
from app.domain.errors import InvalidInput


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
        as_csv = family or ".csv" in suffixes
        path = f"{family_path(family or _only_family(api))}/cases.csv" if as_csv else "/export"
        with api.client.stream("GET", path) as response:
            chunks = checked(response).iter_bytes()
            if file is None:
                sys.stdout.buffer.writelines(chunks)
                return
            _write(file, chunks)
    document({"file": str(file), "bytes": file.stat().st_size}) if as_json else note(f"Wrote {file}")


def opened(file: Path, mode: str) -> Any:
    return gzip.open(file, mode) if file.suffix.lower() == ".gz" else file.open(mode)


def _write(file: Path, chunks: Iterable[bytes]) -> None:
    """An export that fails half way must not replace the last good one."""
    partial = file.with_name(f".partial-{file.name}")
    try:
        with opened(partial, "wb") as stream:
            stream.writelines(chunks)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _only_family(api: Api) -> str:
    names = [family["name"] for family in api.get("/families") if family["cases"]]
    if len(names) != 1:
        raise InvalidInput(
            f"A CSV file holds one family. These have cases: {', '.join(names) or 'none'}.", "--family"
        )
    return names[0]
