"""The paper's protocol, and two reductions of it."""

from dataclasses import dataclass, replace

from app.domain.family import Family
from app.families.assembly import PLANT, Assembly


@dataclass(frozen=True)
class Preset:
    family: Family
    instances: int
    held_out: int
    """Drawn anew in each replication, as whole Latin hypercube designs of ten."""
    sizes: tuple[int, ...]
    """Of the case bases, in instances."""
    budgets: tuple[float, ...]
    """Seconds of tuning for each instance."""
    replications: int
    seeds: int
    """Solves of each configuration on each instance."""
    finalists: int
    """The most configurations kept from tuning one instance."""
    members: int
    """The most configurations in a portfolio."""


GUROBI, HIGHS = Assembly.families
# HiGHS solves this plant several times faster than the two-period one, so an hour holds thousands of solves.
_ONE_PERIOD = PLANT.model_dump(mode="json") | {
    "period_minutes": PLANT.period_minutes * PLANT.periods,
    "products": {name: {"tasks": product.tasks, "shares": [1]} for name, product in PLANT.products.items()},
}
_QUICK = replace(HIGHS, options={"plant": _ONE_PERIOD})
_ONE_CELL = {"cells": PLANT.cells[:1], "clashes": [], "demand_range": [30, 45], "period_minutes": 1800}
_TOY = replace(HIGHS, options={"plant": _ONE_PERIOD | _ONE_CELL})

PRESETS = {
    "paper": Preset(
        GUROBI,
        instances=1000,
        held_out=200,
        sizes=(100, 200, 400, 600, 800),
        budgets=(200, 400, 600),
        replications=10,
        seeds=3,
        finalists=10,
        members=20,
    ),
    "small": Preset(
        _QUICK,
        instances=30,
        held_out=10,
        sizes=(5, 10, 20),
        budgets=(4, 8, 12),
        replications=10,
        seeds=2,
        finalists=2,
        members=3,
    ),
    "tiny": Preset(
        _TOY,
        instances=8,
        held_out=2,
        sizes=(3, 6),
        budgets=(0.05, 0.1),
        replications=2,
        seeds=2,
        finalists=1,
        members=2,
    ),
}
