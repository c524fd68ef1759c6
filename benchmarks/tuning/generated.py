"""Generated families whose structure differs from the plant's. All fit Gurobi's size-limited licence."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from app.domain.family import Family, Instance, Kpi
from app.domain.model import ModelFile
from app.families.lp import LpWriter
from app.families.model_features import FEATURES, describe
from app.families.problem import Problem
from app.solvers.process import SolverProcess


def set_cover(rng: np.random.Generator) -> ModelFile:
    """Weighted set cover in the manner of Balas and Ho: random sets, at a density of 5%."""
    rows, columns = int(rng.integers(400, 500)), int(rng.integers(800, 1000))
    writer = LpWriter()
    sets = [writer.variable(f"x{j}", cost) for j, cost in enumerate(rng.integers(1, 101, columns).tolist())]
    for _ in range(rows):
        writer.row([(1, sets[j]) for j in rng.choice(columns, columns // 20, replace=False)], ">=", 1)
    return writer.file()


def lot_sizing(rng: np.random.Generator) -> ModelFile:
    """Many items on one machine with setup times, in the manner of Trigeiro, Thomas and McClain."""
    items, periods = int(rng.integers(11, 15)), int(rng.integers(18, 22))
    demand = rng.integers(0, 180, (items, periods))
    setup_time, setup_cost = rng.integers(10, 50, items), rng.integers(200, 1000, items)
    capacity = round((demand.sum() / periods + setup_time.sum()) / 0.95)
    writer = LpWriter()
    load: list[list[tuple[float, str]]] = [[] for _ in range(periods)]
    for i in range(items):
        holding, carried = int(rng.integers(1, 6)), []
        for t in range(periods):
            most = int(demand[i, t:].sum())
            made = writer.variable(f"x{i}_{t}", 0, most, integer=False)
            stock = writer.variable(f"s{i}_{t}", holding, most, integer=False)
            bought = writer.variable(f"b{i}_{t}", 50, most, integer=False)
            setup = writer.variable(f"y{i}_{t}", int(setup_cost[i]))
            writer.row([*carried, (1, made), (1, bought), (-1, stock)], "=", int(demand[i, t]))
            writer.row([(1, made), (-min(most, capacity), setup)], "<=", 0)
            load[t] += [(1, made), (int(setup_time[i]), setup)]
            carried = [(1, stock)]
    for terms in load:
        writer.row(terms, "<=", capacity)
    return writer.file()


class Generated(Problem):
    """Instances come from each generator in turn, and have the features of any model file."""

    def __init__(self, name: str, *generators: Callable[[np.random.Generator], ModelFile]) -> None:
        kpi = Kpi("work", cutoff=20)
        super().__init__(Family(name, "models", FEATURES, "gurobi", {}, {"Threads": 1}, kpi))
        self._generators = generators
        self._process = SolverProcess()

    def sample(self, count: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        seeds = rng.integers(2**31, size=count).tolist()
        return [{"generator": turn % len(self._generators), "seed": seed} for turn, seed in enumerate(seeds)]

    def instance(self, given: Mapping[str, Any]) -> Instance:
        return Instance(describe(self._process, self.model(given)), dict(given))

    def model(self, data: Mapping[str, Any]) -> ModelFile:
        return self._generators[data["generator"]](np.random.default_rng(data["seed"]))
