"""The kinds of family: assembly, bin packing, model files, named features, and plug-ins."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.family import Family, Instance
from app.domain.model import ModelFile
from app.families.problem import Problem

BUILT_IN = {
    "assembly": "app.families.assembly:Assembly",
    "bin-packing": "app.families.bin_packing:BinPacking",
    "features": "app.families.named_features:NamedFeatures",
    "models": "app.families.named_features:ModelFiles",
}


@cache
def problems() -> dict[str, type[Problem]]:
    plugged_in = {entry.name: entry.load() for entry in entry_points(group="tunebase.families")}
    return plugged_in | {name: resolve_name(path) for name, path in BUILT_IN.items()}


class Absent(Problem):
    """Stands in for a plug-in that is not installed here, so that its family's cases can still be read."""

    def instance(self, given: Mapping[str, Any]) -> Instance:
        raise self.error()

    def model(self, data: Mapping[str, Any]) -> ModelFile:
        raise self.error()

    def error(self) -> InvalidInput:
        hint = did_you_mean(self.family.problem, problems()) or " Install the plug-in that provides it."
        return InvalidInput(f"The problem {self.family.problem!r} is not installed.{hint}", "problem")


def problem_of(family: Family) -> Problem:
    return problems().get(family.problem, Absent)(family)


def installed_families() -> list[Family]:
    return [family for problem in problems().values() for family in problem.families]
