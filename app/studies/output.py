"""A study's tables and plots as files, in one style."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import matplotlib
import orjson
import pandas as pd
from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8a8f98"
STYLE: dict[Any, Any] = {
    "font.size": 10,
    "figure.constrained_layout.use": True,
    "figure.titleweight": "bold",
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
    "savefig.dpi": 120,
}


def publish(
    out: Path,
    about: dict[str, Any],
    tables: Mapping[str, pd.DataFrame],
    plots: Mapping[str, Callable[[], Figure]],
) -> dict[str, Any]:
    """Writes each table as CSV, each plot as PNG, and the result that it returns as `result.json`."""
    files = []
    for title, table in tables.items():
        files.append(out / f"{re.sub('[^a-z0-9]+', '-', title.lower()).strip('-')}.csv")
        table.to_csv(files[-1], index=False)
    with matplotlib.rc_context(STYLE):
        for name, draw in plots.items():
            files.append(out / f"{name}.png")
            draw().savefig(files[-1])
    files.append(out / "result.json")
    rows = {title: table.to_dict("records") for title, table in tables.items()}
    # orjson writes NaN as null.
    text = orjson.dumps({**about, "tables": rows, "files": list(map(str, files))}, option=orjson.OPT_INDENT_2)
    files[-1].write_bytes(text)
    return orjson.loads(text)
