"""What a kind of family knows about its instances. A plug-in is a subclass."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from app.domain.errors import InvalidInput
from app.domain.family import Family, Instance
from app.domain.model import ModelFile


class Problem:
    families: ClassVar[tuple[Family, ...]] = ()
    """The families that exist as soon as the problem is installed."""
    fields: ClassVar[tuple[str, ...]] = ("data",)
    """The fields of a request that give an instance; the first is required."""
    scaled: ClassVar[bool] = True
    """Whether the features' units differ, so that distances need them scaled."""

    def __init__(self, family: Family) -> None:
        self.family = family

    def instance(self, given: Mapping[str, Any]) -> Instance:
        """Check the given fields, raising `InvalidInput`, and compute the features."""
        raise NotImplementedError

    def sample(self, count: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        """New instances in the form that `instance` takes; none if the problem cannot make any."""
        return []

    def model(self, data: Mapping[str, Any]) -> ModelFile:
        """The model of an instance, for the family's solver."""
        raise InvalidInput(f"The family {self.family.name!r} has no model to solve.", "family")

    def explain(self, data: Mapping[str, Any], values: Mapping[str, float]) -> dict[str, Any]:
        """A solution in the problem's own words."""
        return {"values": dict(values)}
