"""The kinds of family: assembly, bin packing, model files, named features, and plug-ins."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.family import Family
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


def problem_of(family: Family) -> Problem:
    if family.problem not in problems():
        hint = did_you_mean(family.problem, problems()) or " Install the plug-in that provides it."
        raise InvalidInput(f"The problem {family.problem!r} is not installed.{hint}", "problem")
    return problems()[family.problem](family)


def installed_families() -> list[Family]:
    return [family for problem in problems().values() for family in problem.families]
