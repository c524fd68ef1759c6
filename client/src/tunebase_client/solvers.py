"""The few things that we need from a gurobipy or a highspy model. Neither package is imported until used."""

import math
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

Callback = Callable[..., Any]
Value = bool | int | float | str


def _statuses(**codes: Iterable[Any]) -> dict[Any, str]:
    return {code: status for status, listed in codes.items() for code in listed}


class Gurobi:
    name, seed = "gurobi", "Seed"
    STATUSES = _statuses(
        solved=(2, 15, 18),
        infeasible=(3, 4, 6, 19),
        unbounded=(5,),
        timeout=(7, 8, 9, 10, 16),
        interrupted=(11,),
    )

    def __init__(self, model: Any, callback: Callback | None) -> None:
        self.model, self._callback = model, callback
        self.version = ".".join(map(str, sys.modules["gurobipy"].gurobi.version()))
        model.update()
        self.fresh = model.Status == 1

    def settings(self, names: Iterable[str]) -> dict[str, tuple[Value, Value]]:
        """The value and the default of each of these that this version of the solver has."""
        known = {name.lower() for name in dir(self.model.Params)}
        found = {name: self.model.getParamInfo(name) for name in names if name.lower() in known}
        return {name: (info[2], info[5]) for name, info in found.items() if info}

    def may_set(self, name: str, users: set[str]) -> bool:
        """A setting for one kind of cut would override the user's for all cuts."""
        return not ("Cuts" in users and (name.endswith("Cuts") or name == "GomoryPasses"))

    def set(self, name: str, value: Value) -> None:
        self.model.setParam(name, value)

    def write(self, path: str) -> None:
        self.model.write(path)

    def run(self) -> None:
        self.model.optimize(self._callback)

    def outcome(self) -> tuple[str, dict[str, float]]:
        names = {"runtime": "Runtime", "work": "Work", "objective": "ObjVal"}
        if self.model.IsMIP:
            names |= {"bound": "ObjBound", "gap": "MIPGap", "nodes": "NodeCount"}
        if self.model.IsMultiObj:
            del names["objective"]
        kpi = {name: getattr(self.model, attribute, math.nan) for name, attribute in names.items()}
        return self.STATUSES.get(self.model.Status, "failed"), kpi


class Highs:
    name, seed = "highs", "random_seed"
    STATUSES = _statuses(
        solved=("kOptimal", "kModelEmpty", "kObjectiveTarget"),
        infeasible=("kInfeasible", "kUnboundedOrInfeasible", "kObjectiveBound"),
        unbounded=("kUnbounded",),
        timeout=("kTimeLimit", "kIterationLimit", "kSolutionLimit"),
        interrupted=("kInterrupt", "kHighsInterrupt"),
    )

    def __init__(self, model: Any) -> None:
        self.model = model
        self.version = model.version()
        self.fresh = model.getModelStatus().name == "kNotset"
        self._runtime = 0.0

    def settings(self, names: Iterable[str]) -> dict[str, tuple[Value, Value]]:
        defaults = {name: default for name in names if (default := _highs_default(name)) is not None}
        return {name: (self.model.getOptionValue(name)[1], default) for name, default in defaults.items()}

    def may_set(self, name: str, users: set[str]) -> bool:
        """HiGHS refuses to solve once the thread count differs from that of an earlier solve."""
        return name != "threads"

    def set(self, name: str, value: Value) -> None:
        if self.model.setOptionValue(name, value).name == "kError":
            raise ValueError(f"HiGHS {self.version} refuses {name} = {value}.")

    def write(self, path: str) -> None:
        if hasattr(self.model, "getNumLinearObjectives") and self.model.getNumLinearObjectives():
            raise ValueError("HiGHS cannot write several objectives to a file. Give `features` instead.")
        talks = self.model.getOptionValue("output_flag")[1]
        self.set("output_flag", False)
        self.model.writeModel(path)
        self.set("output_flag", talks)

    def run(self) -> None:
        start = time.perf_counter()
        self.model.solve()
        self._runtime = time.perf_counter() - start

    def outcome(self) -> tuple[str, dict[str, float]]:
        info = self.model.getInfo()
        kpi = {"runtime": self._runtime}
        if info.primal_solution_status == sys.modules["highspy"].kSolutionStatusFeasible:
            kpi["objective"] = info.objective_function_value
        if info.mip_node_count >= 0:
            kpi |= {"bound": info.mip_dual_bound, "gap": info.mip_gap, "nodes": info.mip_node_count}
        return self.STATUSES.get(self.model.getModelStatus().name, "failed"), kpi


@cache
def _highs_default(name: str) -> Value | None:
    untouched = sys.modules["highspy"].Highs()
    # Silent, so that asking for an option that this version lacks prints nothing.
    untouched.setOptionValue("output_flag", name == "output_flag")
    status, value = untouched.getOptionValue(name)
    return value if status.name == "kOk" else None


def solver_of(model: Any, callback: Callback | None) -> Gurobi | Highs:
    if (gurobipy := sys.modules.get("gurobipy")) and isinstance(model, gurobipy.Model):
        return Gurobi(model, callback)
    if (highspy := sys.modules.get("highspy")) and isinstance(model, highspy.Highs):
        if callback:
            raise TypeError("Subscribe a HiGHS callback on the model, as usual; `callback` is for gurobipy.")
        return Highs(model)
    raise TypeError(f"Give a gurobipy.Model or a highspy.Highs, not a {type(model).__name__}.")
