"""An instance to start from, for someone who wants to try a family."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.domain.family import Family
from app.families.assembly import Assembly
from app.services.base import Base

SUGGESTED_CATEGORIES = 100


@dataclass(frozen=True)
class Example:
    family: Family
    given: dict[str, Any]
    """A value for each field that gives an instance, or None. A demand is by product name."""
    categories: dict[str, list[str]]
    """Those that each feature has held."""


def of(base: Base, name: str) -> Example:
    view = base.snapshot(name).view
    problem, table = view.problem, view.table
    family, given = table.record.family, dict.fromkeys(problem.fields)
    if isinstance(problem, Assembly):
        given["demand"] = dict.fromkeys(problem.plant.products, sum(problem.plant.demand_range) // 2)
    elif "features" in given:
        latest = table.encoder.decode(table.values[-1:], table.is_text[-1:])
        given["features"] = latest[0] if latest else dict.fromkeys(family.features)
    else:
        given |= next(iter(problem.sample(1, np.random.default_rng(0))), {})
    categories = (sorted(known)[:SUGGESTED_CATEGORIES] for known in table.encoder.categories)
    return Example(family, given, dict(zip(family.features, categories, strict=True)))
