"""`evaluate`: the selectors side by side, on held-out instances."""

from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from app.cli.api import connect, family_path
from app.cli.output import Json, document, interval, note, progress, say, table
from app.domain.errors import InvalidInput


def evaluate(
    family: str = "assembly",
    aslib: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A scenario, on its own folds.")
    ] = None,
    selector: Annotated[
        list[str] | None, typer.Option(help="Compare these instead of the usual four.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the family's page as one HTML file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare the default, the family's best, each selector and the oracle."""
    if aslib:
        if report:
            raise InvalidInput("A report is of a stored family. Import the scenario first.", "--report")
        from app.evaluation import MAIN
        from app.evaluation.aslib import evaluate_scenario

        with progress() as update:
            scored = evaluate_scenario(
                aslib, selector or MAIN, 0, lambda done, total: update("evaluating", done, total)
            )
        evaluation = orjson.loads(orjson.dumps(scored, option=orjson.OPT_SERIALIZE_NUMPY))
    else:
        with connect() as api:
            evaluation = api.get(f"{family_path(family)}/evaluation", selector=selector)
            if report:
                report.write_bytes(api.send("GET", f"{family_path(family)}/report").content)
                note(f"Wrote {report}")
    document(evaluation) if as_json else _show(evaluation)


def _show(evaluation: dict[str, Any]) -> None:
    kpi = evaluation["kpi"]
    rows = (
        {
            "": score["name"] + ("" if score["held_out"] else " *"),
            f"PAR-{kpi['penalty']:g}": score["par"] and score["par"]["mean"],
            f"mean {kpi['name']}": score["mean_kpi"],
            "timeouts": score["timeouts"],
            f"gain over {evaluation['baseline']}": interval(score["gain"]),
            "gap closed": interval(score["gap_closed"]),
            "worst slowdown": score["worst_slowdown"],
            "scored": score["scored"],
            "never run": score["never_run"],
            "stopped early": score["stopped_early"],
        }
        for score in evaluation["scores"]
    )
    table(rows, f"{evaluation['instances']} instances, {evaluation['runs']} runs, 95% intervals")
    if not all(score["held_out"] for score in evaluation["scores"]):
        say("* chosen with sight of these instances' runs")
    if curve := evaluation["curve"]:
        say(curve["explanation"])
    for remark in evaluation["notes"]:
        say(remark)
