"""`recommend`: the settings for one instance."""

import os
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli import options
from app.cli.api import Api, connect
from app.cli.output import Json, document, interval, note, say, settings
from app.cli.workers import OwnWorkers
from app.domain.errors import InvalidInput

READING_SECONDS = 60


def recommend(
    file: options.ModelPath = None,
    family: options.Family = None,
    demand: options.Demand = None,
    items: options.Items = None,
    capacity: options.Capacity = None,
    features: Annotated[
        list[str] | None, typer.Option("--features", "--feature", help="NAME=VALUE, ...")
    ] = None,
    data: options.Data = None,
    selector: options.Selector = "auto",
    format: Annotated[
        str | None, typer.Option(help="prm, gurobipy, pyomo, pulp, cvxpy, jump, ampl, highs, ...")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print the settings that should solve an instance fastest, and why."""
    given = options.instance(demand, items, capacity, data)
    if features or (family and not file and not given):
        given["features"] = options.pairs(features, "--features")
    with connect() as api:
        body = question(api, family, file, given) | {"selector": selector}
        answer = api.send("POST", "/recommend", body, params={"format": format or "json"})
    if format not in (None, "json"):
        document({"format": format, "text": answer.text}) if as_json else print(answer.text, end="")
    elif as_json or format:
        document(answer.json())
    else:
        explain(answer.json())


def question(api: Api, family: str | None, file: Path | None, given: dict[str, Any]) -> dict[str, Any]:
    """The request for an instance. Its family need not be named where only one could take it."""
    if file is None:
        return {"family": family or ("bin-packing" if "items" in given else "assembly"), **given}
    if family is None:
        names = [each["name"] for each in api.get("/families") if each["problem"] == "models"]
        if len(names) != 1:
            hint = (
                f"one of {', '.join(names)}"
                if names
                else "tunebase tune --family NAME --solver SOLVER FILE... makes one"
            )
            raise InvalidInput(f"Name the model's family: {hint}.", "--family")
        family = names[0]
    model = api.upload(file)
    if model["features"] is None and not os.environ.get("TUNEBASE_URL"):
        model = _read_by_own_worker(api, model)
    if not (model["features"] or model["error"]):
        note("Only Gurobi can read this model, and no worker has yet, so its features are unknown.")
    return {"family": family, "model": model["id"], **given}


def _read_by_own_worker(api: Api, model: dict[str, Any]) -> dict[str, Any]:
    """Only a worker may open Gurobi, and a command that needs no server should not need one running."""
    deadline = time.monotonic() + READING_SECONDS
    with OwnWorkers() as own:
        own.start(1)
        while not (model["features"] or model["error"]) and time.monotonic() < deadline:
            time.sleep(0.05)
            model = api.get(f"/models/{model['id']}")
    return model


def explain(answer: dict[str, Any]) -> None:
    say(f"Recommended: {settings(answer['configuration'])}")
    say(f"Basis: {answer['basis']}. {answer['reason']}")
    expected = answer["expected"]
    if expected["gain"]:
        kind = "Verified" if expected["verified"] else "Expected"
        say(f"{kind} gain in {expected['kpi']} over the {expected['over']}: {interval(expected['gain'])}")
    for warning in answer["warnings"]:
        say(f"Warning: {warning}")
