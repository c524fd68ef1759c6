"""One Gurobi solve, or one call of its tuner. Only a solving process imports this: an Env takes a seat."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import gurobipy as gp
from gurobipy import GRB

from app.domain.case import Status
from app.domain.run import Outcome
from app.domain.values import Configuration
from app.solvers.clock import Clock
from app.solvers.parameters import parameters
from app.solvers.request import LicenceBusy, Request, SolverError

VERSION = ".".join(map(str, gp.gurobi.version()))
TUNER = {"TuneResults": 10, "TuneTrials": 3}
STATUSES = {
    GRB.OPTIMAL: Status.SOLVED,
    GRB.LOCALLY_OPTIMAL: Status.SOLVED,
    GRB.USER_OBJ_LIMIT: Status.SOLVED,
    GRB.INFEASIBLE: Status.INFEASIBLE,
    GRB.INF_OR_UNBD: Status.INFEASIBLE,
    GRB.CUTOFF: Status.INFEASIBLE,
    GRB.UNBOUNDED: Status.UNBOUNDED,
    GRB.INTERRUPTED: Status.INTERRUPTED,
    GRB.TIME_LIMIT: Status.TIMEOUT,
    GRB.WORK_LIMIT: Status.TIMEOUT,
    GRB.NODE_LIMIT: Status.TIMEOUT,
    GRB.ITERATION_LIMIT: Status.TIMEOUT,
    GRB.SOLUTION_LIMIT: Status.TIMEOUT,
}
KPIS = {"work": "Work", "objective": "ObjVal", "bound": "ObjBound", "gap": "MIPGap", "nodes": "NodeCount"}
# A hundred times the default tolerances: well beyond rounding.
VIOLATION = 1e-3


@contextmanager
def opened(request: Request) -> Iterator[gp.Model]:
    """The request's model with its settings applied. Licence errors become ones that name the fix."""
    try:
        with gp.Env(params={"OutputFlag": 0}) as env, _read(request.path, env) as model:
            for name, value in request.settings.items():
                model.setParam(name, value)  # type: ignore[arg-type]
            yield model
    except gp.GurobiError as error:
        if error.errno == GRB.Error.SIZE_LIMIT_EXCEEDED:
            raise SolverError(
                "The model is too large for Gurobi's size-limited licence (2000 variables or rows, 200 "
                "variables if quadratic). Point GRB_LICENSE_FILE at a full licence, or use HiGHS."
            ) from None
        if error.errno in (GRB.Error.NO_LICENSE, GRB.Error.NETWORK, GRB.Error.JOB_REJECTED):
            # Gurobi's own message quotes the licence's id and path.
            if "expired" in error.message.lower():
                raise SolverError("The Gurobi licence has expired. Renew it, or use HiGHS.") from None
            raise LicenceBusy(
                "Gurobi found no usable licence: no seat is free, the licence server did not answer, or "
                "GRB_LICENSE_FILE does not point at a valid licence."
            ) from None
        raise


def _read(path: str, env: gp.Env) -> gp.Model:
    try:
        return gp.read(path, env)
    except gp.GurobiError as error:
        raise SolverError(f"Gurobi cannot read the model: {error.message}") from None


def solve(request: Request) -> Outcome:
    with opened(request) as model:
        model.Params.WorkLimit = request.limits.get("work", math.inf)
        model.Params.TimeLimit = Clock.wall_limit(request.limits)
        clock = Clock()
        model.optimize()
        _, cpu = clock.stop()
        measured = {name: getattr(model, attribute, math.nan) for name, attribute in KPIS.items()}
        kpi = {name: value for name, value in measured.items() if abs(value) < GRB.INFINITY}
        violation = getattr(model, "MaxVio", 0.0)
        solution = model.getVars() if request.values and model.SolCount else []
        runtime = model.Runtime
        values = {variable.VarName: variable.X for variable in solution if abs(variable.X) > 1e-9}
        if model.Status == GRB.INF_OR_UNBD:
            # Presolve cannot tell which. This second solve is for the status alone.
            model.Params.DualReductions = 0
            model.optimize()
        return Outcome(
            STATUSES.get(model.Status, Status.FAILED),
            {"runtime": runtime, "cpu": cpu, **kpi},
            min(cpu, runtime),
            VERSION,
            [f"The solution violates the model by {violation:.2g}."] if violation > VIOLATION else [],
            values,
        )


def tune(request: Request) -> Outcome:
    with opened(request) as model:
        for name, value in TUNER.items():
            model.setParam(name, value)
        model.Params.TuneTimeLimit = request.limits["runtime"]
        start = time.monotonic()
        # Without a callback the tuner holds the GIL, and this process could not notice its parent's end.
        model.tune(lambda model, where: None)  # type: ignore[call-arg]
        seconds = time.monotonic() - start
        # Result 0 is the baseline.
        finalists = [_tune_result(model, rank, request.settings) for rank in range(1, model.TuneResultCount)]
        return Outcome(Status.SOLVED, {}, seconds, VERSION, finalists=[found for found in finalists if found])


def _tune_result(model: gp.Model, rank: int, fixed: Configuration) -> Configuration:
    model.getTuneResult(rank)
    table = parameters("gurobi")
    names = [p.name for p in table.table.values() if p.role == "search" and p.name not in fixed]
    found = {name: model.getParamInfo(name)[2] for name in names}
    return table.of_role(table.spell(found, "finalist"), "search")
