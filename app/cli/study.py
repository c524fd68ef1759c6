"""`study`: the experiments of the two papers."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from app.cli.output import Json, document, progress, say, table
from app.domain.errors import InvalidInput

LONGEST_SHOWN = 30


class Study(StrEnum):
    MISSING_VALUES = "missing-values"
    ASSEMBLY = "assembly"


def study(
    name: Study,
    preset: Annotated[str | None, typer.Option(help="paper, small (assembly only) or tiny.")] = None,
    out: Annotated[
        Path | None, typer.Option(file_okay=False, help="Run again with the same folder to resume.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    as_json: Json = False,
) -> None:
    """Repeat a paper's experiments, and write its tables and plots."""
    module = import_module(f"app.studies.{name.name.lower()}")
    preset = preset or ("small" if name == Study.ASSEMBLY else "paper")
    if preset not in module.PRESETS:
        raise InvalidInput(f"Choose from {', '.join(module.PRESETS)}.", "--preset")
    out = out or Path(f"study-{name}-{preset}")
    with progress() as update:
        result = module.run(out, preset, seed, update)
    if as_json:
        document(result)
        return
    for title, rows in result["tables"].items():
        if len(rows) <= LONGEST_SHOWN:
            table(rows, title)
    say(f"All the tables and plots are in {out}")
