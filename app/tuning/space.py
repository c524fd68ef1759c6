"""The configurations that a campaign chooses among."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files

from app.domain.family import Family, SolverName
from app.domain.values import Configuration, Features, Value
from app.solvers.parameters import parameters

_SUB_MIPS = ("rens", "rins", "root_reduced_cost")
_FIRST: dict[SolverName, list[Configuration]] = {
    "gurobi": [
        {"MIPFocus": 1},
        {"MIPFocus": 2},
        {"MIPFocus": 3},
        {"Presolve": 2},
        {"Presolve": 1},
        {"Cuts": 0},
        {"Cuts": 2},
        {"Heuristics": 0.0},
        {"Method": 2},
        {"VarBranch": 1},
    ],
    "highs": [
        {"presolve": "off"},
        {"mip_allow_restart": False},
        {"mip_allow_cut_separation_at_nodes": False},
        {"mip_detect_symmetry": False},
        {"mip_heuristic_effort": 0.4},
        {"mip_heuristic_effort": 0.0, **{f"mip_heuristic_run_{name}": False for name in _SUB_MIPS}},
        {"mip_pscost_minreliable": 0},
        {"mip_pool_soft_limit": 200},
        {"simplex_strategy": 4},
        {"simplex_dual_edge_weight_strategy": 1},
    ],
}


def first_candidates(solver: SolverName) -> list[Configuration]:
    """What the solver's makers advise trying first: each moves one of its main levers."""
    return [dict(configuration) for configuration in _FIRST[solver]]


@dataclass(frozen=True)
class Dimension:
    name: str
    values: tuple[Value, ...]
    """The default comes first."""
    weight: int
    """How much the parameter tends to matter, from 1 to 3."""
    ordered: bool = False


def dimensions(family: Family, instances: Collection[Features]) -> list[Dimension]:
    """The parameters that can matter to these instances, less those that the family fixes."""
    assert family.solver
    groups = tomllib.loads(files(__package__).joinpath("space.toml").read_text())[family.solver]
    table = parameters(family.solver)
    kinds = {kind for features in instances for kind in _kinds(features)}
    return [
        Dimension(name, (table.value({}, name), *row["values"]), row["weight"], "ordered" in row)
        for kind, rows in groups.items()
        for name, row in rows.items()
        if kind in kinds and name not in family.fixed
    ]


def _kinds(features: Features) -> list[str]:
    """A model counts as a linear integer program unless its features say otherwise."""
    discrete = ("integers", "semi_continuous", "sos_constraints", "general_constraints")
    quadratic = features.get("quadratic_terms") or features.get("quadratic_constraints")
    integer = features.get("integers") is None or any(map(features.get, discrete))
    return ["any", "integer" if integer else "continuous", *(["quadratic"] if quadratic else [])]
