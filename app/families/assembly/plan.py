"""A solution of the planning model, in the planner's words."""

from collections.abc import Mapping
from typing import Any

from app.families.assembly.plant import Plant, Schedule


def plan(plant: Plant, due: Schedule, values: Mapping[str, float]) -> dict[str, Any]:
    modules, products = list(plant.modules), list(plant.products)

    def chosen(prefix: str) -> list[tuple[int, ...]]:
        names = (name for name, value in values.items() if value > 0.5 and name.startswith(prefix))
        return sorted(tuple(map(int, name.split("_")[1:])) for name in names)

    periods: list[dict[str, Any]] = [
        {"open_cells": [], "slots": {}, "routes": {}} for _ in range(plant.periods)
    ]
    for c, t in chosen("open_"):
        periods[t]["open_cells"].append(c)
    for s, m, t in chosen("x_"):
        periods[t]["slots"][str(plant.slots[s])] = modules[m]
    for p, k, c, m, t in chosen("y_"):
        if due[p][t]:
            route = periods[t]["routes"].setdefault(products[p], {"units": due[p][t], "steps": []})
            route["steps"].append(
                {"task": plant.products[products[p]].tasks[k], "cell": c, "module": modules[m]}
            )
    return {
        "cells": round(values.get("cells", 0)),
        "modules": {modules[m]: round(values[f"own_{m}"]) for (m,) in chosen("own_")},
        "periods": periods,
    }
