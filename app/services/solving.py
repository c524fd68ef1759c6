"""Solving one instance here and now, as its planner would."""

import math
from collections.abc import Mapping
from typing import Any

from app.domain.family import Family, SolverName
from app.domain.model import ModelFile
from app.domain.run import Trial
from app.domain.values import Configuration
from app.families import problem_of
from app.families.bin_packing import CONFIGURATIONS, pack
from app.families.model_features import NeedsGurobi, describe
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial

LICENCE_WAIT = 10


def solve(
    family: Family,
    instance: Mapping[str, Any] | ModelFile,
    configuration: Configuration,
    seed: int = 0,
    seconds: float = math.inf,
) -> dict[str, Any]:
    """The status, the KPIs and the solution. The family's cutoff does not apply: a planner wants the answer."""
    problem = problem_of(family)
    data = {} if isinstance(instance, ModelFile) else problem.instance(instance).data or {}
    if family.problem == "bin-packing":
        configuration = configuration or CONFIGURATIONS[0]
        packing = pack(data, configuration)
        solved = {"status": "solved", "configuration": configuration, "objective": len(packing.bins)}
        return {**solved, "kpi": {"usage": packing.usage}, "warnings": [], "bins": packing.bins}
    model = instance if isinstance(instance, ModelFile) else problem.model(data)
    trial = Trial("", configuration, seed, None, seconds, "solve")
    with SolverProcess() as process:
        outcome = run_trial(process, family, model, trial, values=True, licence_wait=LICENCE_WAIT)
    return {
        "status": outcome.status,
        "configuration": configuration,
        "objective": outcome.kpi.get("objective"),
        "kpi": outcome.kpi,
        "solver": family.solver,
        "solver_version": outcome.solver_version,
        "warnings": outcome.warnings,
        **(problem.explain(data, outcome.values) if "objective" in outcome.kpi else {}),
    }


def solver_for(model: ModelFile) -> SolverName:
    """HiGHS, which needs no licence, unless only Gurobi can solve the model."""
    with SolverProcess() as process:
        try:
            features = describe(process, model)
        except NeedsGurobi:
            return "gurobi"
    return "gurobi" if features.get("integers") and features.get("quadratic_terms") else "highs"
