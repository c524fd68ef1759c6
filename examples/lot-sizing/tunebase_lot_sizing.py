"""Capacitated lot sizing: when to make each product on one machine, with a cost for each setup."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from app.domain.errors import InvalidInput
from app.domain.family import Family, Instance, Kpi
from app.domain.model import ModelFile
from app.families.lp import LpWriter
from app.families.problem import Problem

Units = Annotated[int, Field(ge=0, le=10**6)]


class Orders(BaseModel, extra="forbid"):
    demand: list[Annotated[list[Units], Field(min_length=1, max_length=100)]] = Field(
        min_length=1, max_length=100
    )
    """Units due, by product and period."""
    capacity: int = Field(gt=0, le=10**9)
    """Units that the machine can make in one period."""
    setup_cost: float = Field(ge=0, le=1e9)
    """Holding one unit for one period costs 1."""


class LotSizing(Problem):
    families = (
        Family(
            "lot-sizing",
            problem="lot-sizing",
            features=("products", "periods", "load", "setup_cost"),
            solver="highs",
            default={},
            fixed={"threads": 1},
            kpi=Kpi("cpu", cutoff=10),
        ),
    )

    def instance(self, given: Mapping[str, Any]) -> Instance:
        try:
            orders = Orders.model_validate(given["data"])
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInput(first["msg"], ".".join(map(str, ("data", *first["loc"])))) from None
        if len(set(map(len, orders.demand))) > 1:
            raise InvalidInput("Give every product the same number of periods.", "data.demand")
        products, periods = len(orders.demand), len(orders.demand[0])
        load = sum(map(sum, orders.demand)) / (orders.capacity * periods)
        values = map(float, (products, periods, load, orders.setup_cost))
        return Instance(dict(zip(self.family.features, values, strict=True)), orders.model_dump())

    def sample(self, count: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        def orders() -> dict[str, Any]:
            demand = rng.integers(20, 100, (rng.integers(3, 6), 6))
            capacity = int(demand.sum(axis=0).max() * rng.uniform(1.1, 1.6))
            return {
                "demand": demand.tolist(),
                "capacity": capacity,
                "setup_cost": int(rng.integers(100, 400)),
            }

        return [{"data": orders()} for _ in range(count)]

    def model(self, data: Mapping[str, Any]) -> ModelFile:
        lp = LpWriter()
        for p, demand in enumerate(data["demand"]):
            carried: list[tuple[float, str]] = []
            for t, due in enumerate(demand):
                most = min(sum(demand[t:]), data["capacity"])
                make = lp.variable(f"make_{p}_{t}", upper=most, integer=False)
                stock = lp.variable(f"stock_{p}_{t}", cost=1, upper=sum(demand), integer=False)
                setup = lp.variable(f"setup_{p}_{t}", cost=data["setup_cost"])
                lp.row([*carried, (1, make), (-1, stock)], "=", due)
                lp.row([(1, make), (-most, setup)], "<=", 0)
                carried = [(1, stock)]
        for t in range(len(data["demand"][0])):
            lp.row([(1, f"make_{p}_{t}") for p in range(len(data["demand"]))], "<=", data["capacity"])
        return lp.file()

    def explain(self, data: Mapping[str, Any], values: Mapping[str, float]) -> dict[str, Any]:
        rows = enumerate(data["demand"])
        return {
            "make": [[round(values.get(f"make_{p}_{t}", 0), 6) for t in range(len(row))] for p, row in rows]
        }
