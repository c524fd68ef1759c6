"""A benchmark family: instances to tune on, and others that no tuner sees."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.domain.family import Family, Instance
from app.domain.model import ModelFile
from app.domain.values import Features
from app.families.assembly import Assembly
from app.families.problem import Problem
from benchmarks.tuning.generated import Generated, lot_sizing, set_cover

UNSEEN = 40


@dataclass
class Arena:
    problem: Problem
    peer_cap: float
    """The peers' limit for one run: about twice the default's mean."""

    def __post_init__(self) -> None:
        self.family: Family = self.problem.family
        self._known: dict[str, Instance] = {}
        self._models: dict[str, ModelFile] = {}
        self.unseen = self._keep(list(self._sample(UNSEEN, 0)))

    def training(self, count: int, seed: int) -> dict[str, Features]:
        drawn = self._sample(count + UNSEEN, seed + 1)
        return self._keep([instance for instance in drawn if instance.key not in self.unseen][:count])

    def model(self, key: str) -> ModelFile:
        if key not in self._models:
            self._models[key] = self.problem.model(self._known[key].data or {})
        return self._models[key]

    def _sample(self, count: int, stream: int) -> Iterator[Instance]:
        return map(self.problem.instance, self.problem.sample(count, np.random.default_rng([2024, stream])))

    def _keep(self, instances: list[Instance]) -> dict[str, Features]:
        self._known |= {instance.key: instance for instance in instances}
        return {instance.key: instance.features for instance in instances}


ARENAS = {
    "assembly": lambda: Arena(Assembly(Assembly.families[0]), 3.0),
    "assembly-highs": lambda: Arena(Assembly(Assembly.families[1]), 6.0),
    "set-cover": lambda: Arena(Generated("set-cover", set_cover), 3.0),
    "lot-sizing": lambda: Arena(Generated("lot-sizing", lot_sizing), 3.0),
    "mixed": lambda: Arena(Generated("mixed", set_cover, lot_sizing), 3.0),
}
