"""`solve`: solves one instance with the recommended settings."""

import math
from dataclasses import fields
from typing import Annotated, Any

import typer

from app.cli import options
from app.cli.api import connect, family_path
from app.cli.output import Json, document, say, settings, table
from app.cli.recommend import explain, question
from app.domain import limits
from app.domain.errors import InvalidInput
from app.domain.family import Family, Kpi

SHOWN_VALUES = 20


def solve(
    file: options.ModelPath = None,
    family: options.Family = None,
    demand: options.Demand = None,
    items: options.Items = None,
    capacity: options.Capacity = None,
    data: options.Data = None,
    selector: options.Selector = "auto",
    solver: Annotated[
        options.Solver | None, typer.Option(help="For a file with no family; HiGHS if it can.")
    ] = None,
    time_limit: Annotated[float, typer.Option(min=0, help="Seconds.")] = math.inf,
    seed: Annotated[int, typer.Option(min=0, max=2 * 10**9)] = 0,
    as_json: Json = False,
) -> None:
    """Solve an instance with the recommended settings. A file with no family is solved on the defaults."""
    from app.families.model_files import read_model
    from app.services import solving

    given = options.instance(demand, items, capacity, data)
    model = file and read_model(file.read_bytes(), file.name, limits.DECOMPRESSED)
    answer = None
    if model and not family:
        known = Family("file", "models", solver=solver.value if solver else solving.solver_for(model))
    else:
        with connect() as api:
            body = question(api, family, file, given)
            answer = api.post("/recommend", body | {"selector": selector})
            known = family_from(api.get(family_path(body["family"])))
        if solver and solver != known.solver:
            raise InvalidInput(f"The family {known.name!r} uses {known.solver}.", "--solver")
    result = solving.solve(known, model or given, answer["configuration"] if answer else {}, seed, time_limit)
    if as_json:
        document({**result, "recommendation": answer})
    else:
        explain(answer) if answer else say(
            f"Solved by {known.solver} on {settings({})}. Use --family for tuned settings."
        )
        show(result)
    if result["status"] == "failed":
        raise typer.Exit(1)


def family_from(status: dict[str, Any]) -> Family:
    """The definition within the API's reply about a family."""
    definition = {field.name: status[field.name] for field in fields(Family)}
    definition.update(features=tuple(status["features"]), kpi=Kpi(**status["kpi"]))
    return Family(**definition)


def show(result: dict[str, Any]) -> None:
    measured = ", ".join(
        f"{name} {value:.3g}" for name, value in result["kpi"].items() if name not in ("objective", "bound")
    )
    objective = "" if result["objective"] is None else f", objective {result['objective']:.8g}"
    say(f"Result: {result['status']}{objective} ({measured})")
    for warning in result["warnings"]:
        say(f"Warning: {warning}")
    if plan := result.get("plan"):
        _show_plan(plan, result["objective"])
    elif bins := result.get("bins"):
        table({"bin": number, "items": " ".join(map(str, items))} for number, items in enumerate(bins, 1))
    elif values := result.get("values"):
        title = f"{min(len(values), SHOWN_VALUES)} of {len(values)} non-zero variables (--json has all)"
        table(
            (
                {"variable": name, "value": f"{value:.8g}"}
                for name, value in list(values.items())[:SHOWN_VALUES]
            ),
            title,
        )


def _show_plan(plan: dict[str, Any], cost: float) -> None:
    modules = ", ".join(f"{count} x {name}" for name, count in plan["modules"].items()) or "none"
    say(f"Cost {cost:.1f}. Cells bought: {plan['cells']}. Modules bought: {modules}.")
    for number, period in enumerate(plan["periods"]):
        slots = ", ".join(f"{slot}: {module}" for slot, module in period["slots"].items()) or "none"
        say(
            f"\nPeriod {number}. Open cells: {', '.join(map(str, period['open_cells'])) or 'none'}. Slots: {slots}."
        )
        for product, route in period["routes"].items():
            steps = " > ".join(
                f"{step['task']} on {step['module']} in cell {step['cell']}" for step in route["steps"]
            )
            say(f"  {product}, {route['units']} units: {steps}")
