"""One call around a solve: ask, apply, solve, report."""

import os
import platform
import time
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tunebase_client.service import Client
from tunebase_client.solvers import Callback, Gurobi, Highs, Value, solver_of

# JSON has no infinity, and both solvers take this for one.
INFINITY = 1e100


class TunebaseWarning(UserWarning):
    """The solve went ahead, but without the service's advice, or without being reported."""


@dataclass(frozen=True)
class Result:
    """The solution itself is in the model, as after any solve."""

    status: str
    kpi: dict[str, float]
    applied: dict[str, Value]
    """The settings that were put in for this solve, and taken out after it."""
    recommendation: dict[str, Any] | None
    """The service's whole answer, with `basis` and `reason`, or None if there was none."""
    reported: bool


@dataclass
class _Advice:
    client: Client
    given: dict[str, Any]
    answer: dict[str, Any]
    roles: dict[str, str]
    before: dict[str, tuple[Value, Value]]
    """Each parameter's value as the user left it, and its default."""
    applied: dict[str, Value] = field(default_factory=dict)


def solve(
    model: Any,
    family: str,
    *,
    callback: Callback | None = None,
    features: Mapping[str, float | str | None] | None = None,
    demand: Sequence[Any] | None = None,
    instance: str | None = None,
    explore: bool = False,
    keep: Collection[str] = (),
    client: Client | None = None,
) -> Result:
    """Solves a gurobipy or highspy model with the family's recommended settings, and reports how it went.

    The model is uploaded, unless `features` or `demand` describe it. A parameter that differs from its
    default, or is named in `keep`, is left alone. Trouble with the service is a `TunebaseWarning`.
    """
    solver = solver_of(model, callback)
    given = {
        name: value for name, value in {"features": features, "demand": demand}.items() if value is not None
    }
    advice = None
    try:
        advice = _ask(
            client or _shared_client(*map(os.environ.get, _VARIABLES)), solver, family, given, explore
        )
        _apply(solver, advice, keep)
    except Exception as error:
        _restore(solver, advice)
        advice = None
        _warn(f"Solving without a recommendation. {error}")

    start = time.process_time()
    try:
        solver.run()
        cpu = time.process_time() - start
        status, measured = solver.outcome()
    finally:
        _restore(solver, advice)
    kpi = {name: value for name, value in {**measured, "cpu": cpu}.items() if abs(value) < INFINITY}
    if advice is None:
        return Result(status, kpi, {}, None, reported=False)

    reported = False
    if not solver.fresh:
        _warn(
            "The model was solved before and has not changed, so this solve is not reported. Reset it first."
        )
    else:
        try:
            advice.client.report(
                family, {**_case(solver, advice), "instance": instance, "status": status, "kpi": kpi}
            )
            reported = True
        except Exception as error:
            _warn(f"The solve was not reported. {error}")
    return Result(status, kpi, advice.applied, advice.answer, reported)


_VARIABLES = ("TUNEBASE_URL", "TUNEBASE_TOKEN")
_shared_client = lru_cache(maxsize=4)(lambda url, token: Client(url, token))
if hasattr(os, "register_at_fork"):
    # A forked worker must not talk over its parent's connections.
    os.register_at_fork(after_in_child=_shared_client.cache_clear)


def _warn(message: str) -> None:
    warnings.warn(f"tunebase: {message}", TunebaseWarning, stacklevel=3)


def _ask(
    client: Client, solver: Gurobi | Highs, family: str, given: dict[str, Any], explore: bool
) -> _Advice:
    roles = client.roles(solver.name)
    given = _plain(given) or {"model": client.upload(_mps(solver))}
    answer = client.recommend(family, explore=explore, **given)
    if answer["solver"] != solver.name:
        raise ValueError(
            f"The family {family!r} is for {answer['solver'] or 'no solver'}, not {solver.name}."
        )
    before = solver.settings(name for name, role in roles.items() if role != "private")
    return _Advice(client, given, answer, roles, before)


def _plain(value: Any) -> Any:
    """JSON's own types in place of NumPy's, and None in place of NaN."""
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if value != value else value


def _mps(solver: Gurobi | Highs) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.mps")
        solver.write(str(path))
        return path.read_bytes()


def _apply(solver: Gurobi | Highs, advice: _Advice, keep: Collection[str]) -> None:
    kept = {name.lower() for name in keep}
    users = {
        name for name, (value, default) in advice.before.items() if value != default or name.lower() in kept
    }
    for name, value in {**advice.answer["configuration"], **advice.answer["fixed"]}.items():
        if name in advice.before and name not in users and solver.may_set(name, users):
            solver.set(name, value)
            advice.applied[name] = value


def _restore(solver: Gurobi | Highs, advice: _Advice | None) -> None:
    """Otherwise the next solve would take our settings for the user's own."""
    if advice:
        for name in advice.applied:
            solver.set(name, advice.before[name][0])


def _case(solver: Gurobi | Highs, advice: _Advice) -> dict[str, Any]:
    """What really ran. A fixed setting is stated even at its default, since the family assumes otherwise."""
    ran = {name: advice.applied.get(name, value) for name, (value, _) in advice.before.items()}
    seed = ran.pop(solver.seed)
    configuration: dict[str, Value] = {}
    conditions: dict[str, Value] = {}
    for name, value in ran.items():
        fixed = name in advice.answer["fixed"]
        if fixed or value != advice.before[name][1]:
            part = configuration if advice.roles[name] == "search" and not fixed else conditions
            part[name] = max(-INFINITY, min(value, INFINITY)) if isinstance(value, float) else value
    return {
        **advice.given,
        "configuration": configuration,
        "conditions": conditions,
        "seed": seed,
        "solver_version": solver.version,
        "machine": os.environ.get("TUNEBASE_MACHINE") or platform.node(),
        "source": "production",
    }
