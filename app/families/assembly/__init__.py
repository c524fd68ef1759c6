"""The assembly plant: an instance is a demand."""

from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
import orjson

from app.domain.errors import InvalidInput
from app.domain.family import Family, Instance, Kpi
from app.domain.model import ModelFile
from app.families.assembly.model import PlanningModel
from app.families.assembly.plan import plan
from app.families.assembly.plant import Plant, Schedule
from app.families.problem import Problem

MOST_UNITS = 10**6
DESIGN_POINTS = 10

PLANT = Plant.from_toml(files(__name__).joinpath("plant.toml").read_bytes())
_TWO_SHARES = {"p0": [0.6, 0.4], "p1": [0.4, 0.6], "p2": [0.25, 0.75]}
TWO_PERIOD_PLANT = Plant.parse(
    PLANT.model_dump()
    | {"period_minutes": 1800}
    | {
        "products": {
            name: {"tasks": p.tasks, "shares": _TWO_SHARES[name]} for name, p in PLANT.products.items()
        }
    }
)


@lru_cache(32)
def _plant(fields: bytes) -> Plant:
    """Shared between requests, with the schedules that it has worked out."""
    return Plant.parse(orjson.loads(fields))


class Assembly(Problem):
    families = (
        Family(
            "assembly",
            "assembly",
            PLANT.feature_names,
            "gurobi",
            default={},
            fixed={"Threads": 1},
            kpi=Kpi("work", cutoff=10),
            options={"plant": PLANT.model_dump(mode="json")},
        ),
        Family(
            "assembly-highs",
            "assembly",
            PLANT.feature_names,
            "highs",
            default={},
            fixed={"threads": 1},
            kpi=Kpi("cpu", cutoff=30),
            options={"plant": TWO_PERIOD_PLANT.model_dump(mode="json")},
        ),
    )
    fields = ("demand",)
    scaled = False

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self.plant = _plant(orjson.dumps(family.options["plant"]))

    def instance(self, given: Mapping[str, Any]) -> Instance:
        """`demand` is each product's total, or its units in each period."""
        demand = given["demand"]
        if len(demand) != len(self.plant.products):
            names = ", ".join(self.plant.products)
            raise InvalidInput(f"Give one entry for each of {names}; there are {len(demand)}.", "demand")
        if list not in map(type, demand):
            totals = _units(demand, "demand")
            return Instance(self.plant.features(self.plant.schedule(totals)), {"demand": totals})
        for p, row in enumerate(demand):
            if not isinstance(row, list) or len(row) != self.plant.periods:
                raise InvalidInput(
                    f"Give the units due in each of {self.plant.periods} periods.", f"demand.{p}"
                )
        schedule = [_units(row, f"demand.{p}") for p, row in enumerate(demand)]
        totals = [sum(row) for row in schedule]
        usual = self.plant.schedule(totals) == schedule
        return Instance(self.plant.features(schedule), {"demand": totals if usual else schedule})

    def sample(self, count: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        """Repeated Latin hypercube designs of ten points each."""
        from scipy.stats.qmc import LatinHypercube  # Slow to import, and only sampling needs it.

        low, high = self.plant.demand_range
        sampler = LatinHypercube(len(self.plant.products), rng=rng)
        designs = (
            sampler.integers(low, u_bounds=high, n=min(DESIGN_POINTS, count - start), endpoint=True)
            for start in range(0, count, DESIGN_POINTS)
        )
        return [{"demand": demand} for design in designs for demand in design.tolist()]

    def model(self, data: Mapping[str, Any]) -> ModelFile:
        return PlanningModel(self.plant, self._schedule(data)).file()

    def explain(self, data: Mapping[str, Any], values: Mapping[str, float]) -> dict[str, Any]:
        return {"plan": plan(self.plant, self._schedule(data), values)}

    def _schedule(self, data: Mapping[str, Any]) -> Schedule:
        demand = data["demand"]
        return demand if isinstance(demand[0], list) else self.plant.schedule(demand)


def _units(amounts: list[Any], field: str) -> list[int]:
    for position, amount in enumerate(amounts):
        if type(amount) not in (int, float) or not 0 <= amount <= MOST_UNITS or amount != int(amount):
            message = f"Demand is a whole number of units from 0 to {MOST_UNITS}, not {amount!r}."
            raise InvalidInput(message, f"{field}.{position}")
    return list(map(int, amounts))
