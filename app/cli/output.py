"""What commands print. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

if TYPE_CHECKING:
    from collections.abc import Callable

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
# Stored text could otherwise drive the terminal.
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "�")


def say(text: str = "") -> None:
    print(text.translate(_CONTROLS), flush=True)


def note(text: str) -> None:
    print(text.translate(_CONTROLS), file=sys.stderr, flush=True)


def document(content: Any) -> None:
    print(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY, default=str).decode(), flush=True)


def table(rows: Iterable[Mapping[str, Any]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    listed = list(rows)
    if not listed:
        say(f"{title}: none." if title else "None.")
        return
    shown = Table(*listed[0], title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for column in shown.columns:
        column.overflow = "fold"
    for row in listed:
        shown.add_row(*(_cell(value).translate(_CONTROLS) for value in row.values()))
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160).print(
        shown
    )


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def settings(configuration: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in configuration.items()) or "the defaults"


def interval(gain: Mapping[str, float] | None) -> str:
    return f"{gain['mean']:.0%} ({gain['low']:.0%} to {gain['high']:.0%})" if gain else ""


@contextmanager
def progress() -> Iterator["Callable[[str, float, float], None]"]:
    """Gives a function of (what, done, total). Where there is no terminal it prints a line for each tenth."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task, last = bar.add_task(""), -1

        def update(what: str, done: float, total: float) -> None:
            nonlocal last
            bar.update(task, description=what, completed=done, total=total)
            if bar.disable and last != (last := int(10 * done / (total or 1))):
                note(f"{done / (total or 1):4.0%} {what}")

        yield update
