"""The `tunebase` command. Commands import what is slow to load only when they run."""

import sys

import typer

from app.cli import (
    demo,
    evaluate,
    exporting,
    family,
    importing,
    job,
    processes,
    recommend,
    solve,
    study,
    token,
    tune,
)
from app.cli.output import note
from app.domain.errors import TunebaseError

commands = typer.Typer(
    help="Learns which solver settings solve your recurring model fastest, and serves them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    processes.serve,
    processes.worker,
    tune.tune,
    recommend.recommend,
    solve.solve,
    evaluate.evaluate,
):
    commands.command()(command)
commands.command("import")(importing.import_)
commands.command()(exporting.export)
commands.command()(study.study)
commands.add_typer(family.commands, name="family")
commands.add_typer(job.commands, name="job")
commands.add_typer(token.commands, name="token")


def main() -> None:
    try:
        commands(prog_name="tunebase")
    except (TunebaseError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
