"""The process-planning model: which modules to buy and place, and how to route each product's batch.

Indices: s slot, m module type, c, a and b cells, p product, k step, t period.
"""

from collections.abc import Iterator
from itertools import product

from app.domain.model import ModelFile
from app.families.assembly.plant import Plant, Schedule
from app.families.lp import LpWriter, Terms


class PlanningModel:
    def __init__(self, plant: Plant, due: Schedule) -> None:
        self.plant, self.due, self.lp = plant, due, LpWriter()
        self.cells = range(len(plant.cells))
        self.slots = {slot: s for s, slot in enumerate(plant.slots)}
        self.types = range(len(plant.modules))
        self.lengths = [len(item.tasks) for item in plant.products.values()]
        # For each step of each product, the module types that can do it, with their minutes and cost.
        self.able = {
            (p, k): {
                m: module.tasks[task]
                for m, module in enumerate(plant.modules.values())
                if task in module.tasks
            }
            for p, item in enumerate(plant.products.values())
            for k, task in enumerate(item.tasks)
        }

    def file(self) -> ModelFile:
        self._variables()
        for t in range(self.plant.periods):
            self._layout(t)
            self._capacity(t)
            self._routes(t)
        return self.lp.file()

    def _variables(self) -> None:
        plant, lp, periods = self.plant, self.lp, range(self.plant.periods)
        for s, m, t in product(self.slots.values(), self.types, periods):
            lp.variable(f"x_{s}_{m}_{t}", 0 if t else plant.placement_cost)
        for s, m, t in product(self.slots.values(), self.types, periods[1:]):
            lp.variable(f"r_{s}_{m}_{t}", plant.placement_cost)
        for c, t in product(self.cells, periods):
            lp.variable(f"open_{c}_{t}", plant.cell_period_cost)
        for m, module in enumerate(plant.modules.values()):
            lp.variable(f"own_{m}", module.price, upper=len(self.slots))
        lp.variable("cells", plant.cell_price, upper=len(self.cells))
        for ((p, k), able), c in product(self.able.items(), self.cells):
            for (m, (_, cost)), t in product(able.items(), periods):
                lp.variable(f"y_{p}_{k}_{c}_{m}_{t}", self.due[p][t] * cost)
        for (p, k), a, b, t in product(self.able, self.cells, self.cells, periods):
            if k:
                if plant.form == "linear":
                    lp.variable(f"f_{p}_{k}_{a}_{b}_{t}", integer=False)
                if a != b:
                    lp.objective += self._move(
                        self.due[p][t] * plant.conveyor_cost * abs(a - b), p, k, a, b, t
                    )

    def _step(self, coefficient: float, p: int, k: int, c: int, t: int) -> list[tuple[float, str]]:
        """Step k of product p is done in cell c."""
        return [(coefficient, f"y_{p}_{k}_{c}_{m}_{t}") for m in self.able[p, k]]

    def _move(self, coefficient: float, p: int, k: int, a: int, b: int, t: int) -> Terms:
        """Step k - 1 is done in cell a and step k in cell b: a product, or its exact linearisation."""
        if self.plant.form == "linear":
            return [(coefficient, f"f_{p}_{k}_{a}_{b}_{t}")]
        pairs = product(self._step(1, p, k - 1, a, t), self._step(1, p, k, b, t))
        return [(coefficient, f"{before} * {after}") for (_, before), (_, after) in pairs]

    def _filled(self, slots: tuple[int, ...], t: int) -> list[tuple[float, str]]:
        return [(1, f"x_{self.slots[slot]}_{m}_{t}") for slot in slots for m in self.types]

    def _layout(self, t: int) -> None:
        lp = self.lp
        if t:
            for s, m in product(self.slots.values(), self.types):
                lp.row([(1, f"r_{s}_{m}_{t}"), (-1, f"x_{s}_{m}_{t}"), (1, f"x_{s}_{m}_{t - 1}")], ">=", 0)
        lp.row([*((1, f"open_{c}_{t}") for c in self.cells), (-1, "cells")], "<=", 0)
        for m in self.types:
            lp.row([*((1, f"x_{s}_{m}_{t}") for s in self.slots.values()), (-1, f"own_{m}")], "<=", 0)
        for c, slots in enumerate(self.plant.cells):
            for slot in slots:
                lp.row([*self._filled((slot,), t), (-1, f"open_{c}_{t}")], "<=", 0)
        for pair in self.plant.clashes:
            lp.row(self._filled(pair, t), "<=", 1)

    def _capacity(self, t: int) -> None:
        minutes = self.plant.period_minutes
        for c, slots in enumerate(self.plant.cells):
            for m in self.types:
                routed = [
                    (self.due[p][t] * able[m][0], f"y_{p}_{k}_{c}_{m}_{t}")
                    for (p, k), able in self.able.items()
                    if m in able
                ]
                self.lp.row(
                    [*routed, *((-minutes, f"x_{self.slots[slot]}_{m}_{t}") for slot in slots)], "<=", 0
                )
            self.lp.row([*self._handling(c, t), (-minutes, f"open_{c}_{t}")], "<=", 0)

    def _handling(self, c: int, t: int) -> Iterator[tuple[float, str]]:
        """The central module's minutes: a move for each step, each finished unit and each unit sent on."""
        for p, k in self.able:
            minutes = self.plant.move_minutes * self.due[p][t]
            yield from self._step(minutes * (2 if k == self.lengths[p] - 1 else 1), p, k, c, t)
            for b in self.cells:
                if k and b != c:
                    yield from self._move(minutes, p, k, c, b, t)

    def _routes(self, t: int) -> None:
        for p, k in self.able:
            if k == 0 or self.plant.form == "quadratic":
                self.lp.row([term for c in self.cells for term in self._step(1, p, k, c, t)], "=", 1)
                continue
            for c in self.cells:
                leaving = [(1, f"f_{p}_{k}_{c}_{b}_{t}") for b in self.cells]
                arriving = [(1, f"f_{p}_{k}_{a}_{c}_{t}") for a in self.cells]
                self.lp.row([*leaving, *self._step(-1, p, k - 1, c, t)], "=", 0)
                self.lp.row([*arriving, *self._step(-1, p, k, c, t)], "=", 0)
