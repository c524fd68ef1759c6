"""A table's header and cells, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import TypeVar

from app.domain.errors import InvalidInput

T = TypeVar("T")
SEPARATORS = ",;\t|"
TITLE_ROWS = 30
TOTALS = re.compile(r"(grand )?totals?|sum|mean|average|median", re.I)


@dataclass(frozen=True)
class Column:
    title: str
    cells: Sequence[str]
    file: str
    lines: Sequence[int]

    def where(self, row: int) -> str:
        return f"{self.file}:{self.lines[row]}"

    def map(self, parse: Callable[[str], T]) -> list[T]:
        """Parses each distinct cell once, and turns its `ValueError` into one with the line."""
        parsed = {}
        for cell in dict.fromkeys(self.cells):
            try:
                parsed[cell] = parse(cell)
            except (ValueError, InvalidInput) as error:
                message = f"In the column {self.title!r}: {error.args[0]}"
                raise InvalidInput(message, self.where(self.cells.index(cell))) from None
        return [parsed[cell] for cell in self.cells]


def columns(text: str, file: str, is_known: Callable[[str], bool], notes: list[str]) -> list[Column]:
    """The header is the row near the top, under whichever separator, with the most titles that we know."""
    if (at := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InvalidInput("This is not UTF-8. Save the file as CSV UTF-8.", f"{file}:{line}")
    separator, header_line, titles = _header(text, file, is_known)
    rows, lines = [], []
    for line, cells in _rows(text, separator):
        if line <= header_line or not any(cells) or cells[: len(titles)] == titles:
            continue
        if cells[0].startswith("#") and not any(cells[1:]):
            continue
        if len(cells) < len(titles) or any(cells[len(titles) :]):
            raise InvalidInput(
                f"This row has {len(cells)} cells, and the header has {len(titles)}. Look for a missing or "
                f"unquoted {separator!r}, or remove the row if it is not a run.",
                f"{file}:{line}",
            )
        rows.append(cells)
        lines.append(line)
    while rows and TOTALS.fullmatch(next(filter(None, rows[-1]))):
        notes.append(f"{file}:{lines.pop()}: left out the row {next(filter(None, rows.pop()))!r}.")
    if not rows:
        raise InvalidInput("The table has no rows below its header.", f"{file}:{header_line}")
    table = zip(titles, zip(*rows, strict=False), strict=False)
    return [Column(title, cells, file, lines) for title, cells in table if title or any(cells)]


def _header(text: str, file: str, is_known: Callable[[str], bool]) -> tuple[str, int, list[str]]:
    best, found = (0, 0), None
    for separator in SEPARATORS:
        for line, cells in islice(_rows(text[: 2**20], separator), TITLE_ROWS):
            while cells and not cells[-1]:
                cells.pop()
            # pandas leaves the title of its index empty.
            score = (
                sum(map(is_known, cells)) or int(len(cells) > 2 and not cells[0] and all(cells[1:])),
                len(cells),
            )
            if score[0] and len(cells) > 1 and score > best:
                best, found = score, (separator, line, cells)
    if found is None:
        raise InvalidInput(
            "No header was found. Title the columns: `instance`, `algorithm` or `configuration`, and "
            "`runtime`; or `instance` and then one for each algorithm.",
            f"{file}:1",
        )
    return found


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A quote that is never closed swallows the rest of the file. That is a short row, not the reader's error.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, list(map(str.strip, cells))
        line = reader.line_num + 1
