"""`family`: creating, showing and steering families."""

from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli import options
from app.cli.api import connect, family_path
from app.cli.output import Json, document, interval, say, settings, table

commands = typer.Typer(help="Create, list, show and steer families.", no_args_is_help=True)
Configurations = Annotated[
    list[str] | None, typer.Option(help="A configuration, as NAME=VALUE,NAME=VALUE or JSON.")
]
# Gurobi keeps its own thread count: a gain found on one thread could be a loss against all the cores.
USUAL_FIXED = {"highs": {"threads": 1}}
KPIS = {"gurobi": "work", "highs": "cpu"}


def definition(
    name: str, solver: str | None, fixed: dict[str, Any], kpi: str | None, cutoff: float | None
) -> dict[str, Any]:
    """A family with a solver is judged by its steadiest KPI, unless told otherwise."""
    return {
        "name": name,
        "solver": solver,
        "fixed": overlaid(USUAL_FIXED.get(solver or "", {}), fixed),
        "kpi": {"name": kpi or KPIS.get(solver or "", "runtime"), "cutoff": cutoff},
    }


def overlaid(before: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    replaced = {name.lower() for name in given}
    return {name: value for name, value in before.items() if name.lower() not in replaced} | given


@commands.command()
def create(
    name: str,
    solver: options.Solver | None = None,
    features: Annotated[
        str, typer.Option(help="Names, separated by commas. Leave out for model files.")
    ] = "",
    plant: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="An assembly plant, as TOML.")
    ] = None,
    kpi: options.KpiName = None,
    maximise: Annotated[bool, typer.Option("--maximise", help="A higher KPI is better.")] = False,
    cutoff: options.Cutoff = None,
    fixed: options.Fixed = None,
    default: Annotated[
        str | None, typer.Option(help="The configuration in use, where there is no solver.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Create a family from named features, for model files, or from a plant."""
    body = definition(
        name, solver or ("gurobi" if plant else None), options.pairs(fixed, "--fixed"), kpi, cutoff
    )
    body["kpi"]["direction"] = "max" if maximise else "min"
    body["features"] = [feature.strip() for feature in features.split(",") if feature.strip()]
    body["default"] = default and options.pairs([default], "--default")
    if plant:
        from app.families.assembly.plant import Plant

        body |= {
            "problem": "assembly",
            "options": {"plant": Plant.from_toml(plant.read_bytes(), str(plant)).model_dump()},
        }
    with connect() as api:
        _show(api.post("/families", body), as_json)


@commands.command("list")
def list_(as_json: Json = False) -> None:
    """Every family."""
    with connect() as api:
        families = api.get("/families")
    columns = ("name", "solver", "instances", "cases", "status", "next_step")
    document(families) if as_json else table({name: each[name] for name in columns} for each in families)


@commands.command()
def show(name: str, as_json: Json = False) -> None:
    """How a family stands, and what to do next."""
    with connect() as api:
        _show(api.get(family_path(name)), as_json)


@commands.command("set")
def set_(
    name: str,
    pin: Annotated[str | None, typer.Option(help="Always recommend this; {} is the default.")] = None,
    unpin: Annotated[bool, typer.Option("--unpin")] = False,
    ban: Configurations = None,
    unban: Configurations = None,
    candidate: Configurations = None,
    explore: Annotated[
        float | None, typer.Option(help="The share of exploring requests that may try something.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Pin, ban or enter a configuration."""
    listed = {"ban": ban, "unban": unban, "candidates": candidate}
    body: dict[str, Any] = {
        field: [options.pairs([text], field) for text in texts or ()] for field, texts in listed.items()
    }
    body |= {"pin": pin and options.pairs([pin], "--pin"), "unpin": unpin, "explore": explore}
    with connect() as api:
        _show(api.send("PATCH", family_path(name), body).json(), as_json)


@commands.command()
def delete(name: str, as_json: Json = False) -> None:
    """Remove a family that has no cases."""
    with connect() as api:
        api.send("DELETE", family_path(name))
    document({"deleted": name}) if as_json else say(f"Deleted {name}.")


def _show(family: dict[str, Any], as_json: bool) -> None:
    if as_json:
        document(family)
        return
    say(
        f"{family['name']} is {family['status']}: {family['cases']} cases on {family['instances']} instances."
    )
    if verified := family["verified"]:
        say(f"Verified: {settings(verified['configuration'])}, saving {interval(verified['gain'])}")
    if family["pinned"] is not None:
        say(f"Pinned: {settings(family['pinned'])}")
    for banned in family["banned"]:
        say(f"Banned: {settings(banned)}")
    for aside in family["set_aside"]:
        say(f"Set aside: {settings(aside['configuration'])}. {aside['reason']}")
    for warning in family["warnings"]:
        say(f"Warning: {warning}")
    say(f"Next: {family['next_step']}")
