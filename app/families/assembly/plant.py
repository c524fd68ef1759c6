"""A plant as data, and what a demand asks of it."""

import math
import tomllib
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from app.domain.errors import InvalidInput
from app.domain.values import Features
from app.stats.arrays import Floats

Amount = Annotated[float, Field(ge=0, le=1e9)]
Units = Annotated[int, Field(ge=0, le=10**6)]
Schedule = list[list[int]]
"""Units due, by product and period."""


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Module(Part):
    price: Amount
    tasks: dict[str, tuple[Amount, Amount]]


class Product(Part):
    tasks: list[str] = Field(min_length=1, max_length=50)
    shares: list[Amount] = Field(min_length=1, max_length=100)

    @cached_property
    def due(self) -> Callable[[int], list[int]]:
        """A total's units in each period. Those due by a period's end are its exact share, rounded half up."""
        shares = list(accumulate(Fraction(str(share)) for share in self.shares))

        @lru_cache(4096)
        def by_period(total: int) -> list[int]:
            so_far = [math.floor(total * share + Fraction(1, 2)) for share in shares]
            return [now - before for before, now in pairwise([0, *so_far])]

        return by_period


class Plant(Part):
    form: Literal["linear", "quadratic"] = "linear"
    period_minutes: Amount
    move_minutes: Amount
    cell_price: Amount
    cell_period_cost: Amount
    placement_cost: Amount
    conveyor_cost: Amount
    demand_range: tuple[Units, Units]
    cells: list[list[int]] = Field(min_length=1, max_length=20)
    clashes: list[tuple[int, int]] = []
    modules: dict[str, Module] = Field(min_length=1, max_length=50)
    products: dict[str, Product] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.slots)) != len(self.slots) or not all(self.cells):
            raise ValueError("every cell needs slots, and no slot may be listed twice")
        if strays := {slot for pair in self.clashes for slot in pair} - set(self.slots):
            raise ValueError(f"the clashing slot {min(strays)} is in no cell")
        if self.demand_range[0] > self.demand_range[1]:
            raise ValueError("demand_range must be [lowest, highest]")
        possible = {task for module in self.modules.values() for task in module.tasks}
        for name, product in self.products.items():
            if len(product.shares) != self.periods or not math.isclose(sum(product.shares), 1):
                raise ValueError(f"the shares of {name} must cover {self.periods} periods and add up to 1")
            if missing := set(product.tasks) - possible:
                raise ValueError(f"no module can do the task {min(missing)} of {name}")
        return self

    @classmethod
    def parse(cls, fields: dict[str, Any], where: str = "plant") -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInput(first["msg"], ".".join([where, *map(str, first["loc"])])) from None

    @classmethod
    def from_toml(cls, content: bytes, where: str = "plant") -> Self:
        try:
            return cls.parse(tomllib.loads(content.decode("utf-8-sig")), where)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InvalidInput(f"This is not TOML in UTF-8: {error}", where) from None

    @cached_property
    def periods(self) -> int:
        return len(next(iter(self.products.values())).shares)

    @cached_property
    def slots(self) -> list[int]:
        return [slot for cell in self.cells for slot in cell]

    @cached_property
    def tasks(self) -> list[str]:
        return sorted({task for product in self.products.values() for task in product.tasks})

    @cached_property
    def _needs(self) -> Floats:
        """How often one unit needs each task, by task and product."""
        return np.array([[p.tasks.count(task) for p in self.products.values()] for task in self.tasks], float)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        per_task = (f"{measure}_{task}" for measure in ("tasks", "peak") for task in self.tasks)
        return (*(f"demand_{name}" for name in self.products), *per_task)

    def schedule(self, totals: list[int]) -> Schedule:
        return [product.due(total) for total, product in zip(totals, self.products.values(), strict=True)]

    def features(self, schedule: Schedule) -> Features:
        """Each product's total, each task's count over the horizon, and its largest count in one period."""
        loads = self._needs.dot(schedule).tolist()
        values = (*map(float, map(sum, schedule)), *map(sum, loads), *map(max, loads))
        return dict(zip(self.feature_names, values, strict=True))
