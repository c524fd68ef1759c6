"""One HiGHS solve. HiGHS has no measure of work, so runs are compared by CPU time."""

import math

import highspy
from highspy import HighsModelStatus as Model

from app.domain.case import Status
from app.domain.run import Outcome
from app.solvers import highs_reader
from app.solvers.clock import Clock
from app.solvers.request import Request

STATUSES = {
    Model.kOptimal: Status.SOLVED,
    Model.kModelEmpty: Status.SOLVED,
    Model.kObjectiveTarget: Status.SOLVED,
    Model.kInfeasible: Status.INFEASIBLE,
    Model.kUnboundedOrInfeasible: Status.INFEASIBLE,
    Model.kObjectiveBound: Status.INFEASIBLE,
    Model.kUnbounded: Status.UNBOUNDED,
    Model.kTimeLimit: Status.TIMEOUT,
    Model.kIterationLimit: Status.TIMEOUT,
    Model.kSolutionLimit: Status.TIMEOUT,
    # Only our own CPU limit interrupts a solve.
    Model.kInterrupt: Status.TIMEOUT,
}


def opened(request: Request) -> highspy.Highs:
    """The request's model with its settings applied, or an error that says what HiGHS objects to."""
    highs = highs_reader.read(request.path)
    highs_reader.require_solvable(highs)
    for name, value in request.settings.items():
        if highs.setOptionValue(name, value) == highspy.HighsStatus.kError:  # type: ignore[arg-type]
            raise ValueError(f"This build of HiGHS refuses {name} = {value}.")
    return highs


def solve(request: Request) -> Outcome:
    highs = opened(request)
    # The thread pool outlives a Highs object, and refuses another thread count.
    highspy.Highs.resetGlobalScheduler(True)
    highs.setOptionValue("time_limit", Clock.wall_limit(request.limits))
    clock = Clock()
    if cpu_limit := request.limits.get("cpu"):
        highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(clock.cpu() > cpu_limit))
    highs.run()
    runtime, cpu = clock.stop()

    info = highs.getInfo()
    status = STATUSES.get(highs.getModelStatus(), Status.FAILED)
    feasible = info.primal_solution_status == highspy.kSolutionStatusFeasible and status != Status.UNBOUNDED
    kpi = {"runtime": runtime, "cpu": cpu}
    if feasible:
        kpi["objective"] = info.objective_function_value
    if info.mip_node_count >= 0:
        kpi |= {"bound": info.mip_dual_bound, "gap": info.mip_gap, "nodes": float(info.mip_node_count)}
    solution = (
        zip(highs.allVariableNames(), highs.allVariableValues(), strict=True)
        if request.values and feasible
        else ()
    )
    return Outcome(
        status,
        {name: value for name, value in kpi.items() if math.isfinite(value)},
        min(cpu, runtime),
        highs.version(),
        values={name: value for name, value in solution if abs(value) > 1e-9},
    )
