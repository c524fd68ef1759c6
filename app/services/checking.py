"""Checks what users tell us against their family, and puts it in canonical form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from app.domain.case import Case, Status
from app.domain.entry import Context, Entry
from app.domain.errors import InvalidInput, TunebaseError, did_you_mean
from app.domain.family import Family, Instance
from app.domain.values import Configuration, Features, Value, canonical
from app.families import problem_of
from app.families.named_features import named_features
from app.families.problem import Problem
from app.solvers.parameters import parameters

Describe = Callable[[str], Features | None]
"""The features of a stored model, or None while they are being computed."""
EFFORT = ("runtime", "cpu", "work")


def instance_of(
    problem: Problem, given: Mapping[str, Any], describe: Describe, name: str | None = None
) -> Instance:
    family, wanted = problem.family, problem.fields[0]
    if given.keys() == {"features"} or (not given and (name or not family.features)):
        return Instance(named_features(family, given.get("features", {})), None, name)
    for stray in given.keys() - problem.fields:
        raise InvalidInput(
            f"The family {family.name!r} takes its instance as {wanted!r}, and that alone.", stray
        )
    if wanted not in given:
        raise InvalidInput(
            f"The instance is missing: the family {family.name!r} takes it as {wanted!r}.", wanted
        )
    if wanted == "model":
        given = {**given, "described": describe(given["model"])}
    instance = problem.instance(given)
    return instance if name is None else replace(instance, name=name)


@dataclass(frozen=True)
class Settings:
    """A run's settings, sorted by what they do."""

    configuration: Configuration
    conditions: Configuration = field(default_factory=dict)
    seed: Value = None
    cutoff: Value = None


def sort_settings(family: Family, configuration: Configuration, conditions: Configuration) -> Settings:
    if family.solver is None:
        return Settings(plain(configuration), plain(conditions))
    table = parameters(family.solver)
    spelt, circumstances = table.spell(configuration, "configuration"), table.spell(conditions, "conditions")
    for name, value in spelt.items():
        role, fixed = table.find(name, "configuration").role, table.value(family.fixed, name)
        if role in ("answer", "expert") and value != fixed:
            reason = "can change the answer" if role == "answer" else "is an advanced option"
            raise InvalidInput(
                f"{name} {reason}, so it is never part of a configuration, and this family runs with {name} = "
                f"{fixed}. Report it under `conditions`, or put it in the family's `fixed` settings.",
                f"configuration.{name}",
            )
        if role == "control" or (name in family.fixed and value != fixed):
            circumstances.setdefault(name, value)
    search = {
        name: value for name, value in table.of_role(spelt, "search").items() if name not in family.fixed
    }
    seed, limit = (
        circumstances.pop(table.seed, None),
        circumstances.get(table.limits.get(family.kpi.name, "")),
    )
    return Settings(
        search, circumstances, seed, limit if isinstance(limit, float) and 0 < limit < 1e100 else None
    )


def configuration_of(family: Family, settings: Configuration) -> Configuration:
    """A configuration on its own, as it is pinned, banned or entered as a candidate."""
    return sort_settings(family, settings, {}).configuration


def plain(settings: Configuration) -> Configuration:
    """1.0 and 1 are one value."""
    return {
        name: int(value) if type(value) is float and value.is_integer() and abs(value) < 2**53 else value
        for name, value in sorted(settings.items())
    }


class Checker:
    """Checks a batch of cases of one family."""

    def __init__(self, family: Family, describe: Describe, solver_version: str | None) -> None:
        self._family, self._problem = family, problem_of(family)
        self._describe, self._solver_version = describe, solver_version
        self._settings: dict[str, Settings] = {}
        self._instances: dict[str, Instance] = {}

    def entry(self, case: Case, origin: str = "", source: str = "posted") -> Entry:
        try:
            # A batch repeats few settings and instances, and each takes a while to check.
            spelling = canonical((case.configuration, case.conditions))
            if (settings := self._settings.get(spelling)) is None:
                settings = self._settings[spelling] = sort_settings(
                    self._family, case.configuration, case.conditions
                )
            spelling = canonical((case.given, case.instance))
            if (instance := self._instances.get(spelling)) is None:
                instance = self._instances[spelling] = instance_of(
                    self._problem, case.given, self._describe, case.instance
                )
            self._check_kpi(case)
        except TunebaseError as error:
            raise error.within(origin) from None
        seed: Any = settings.seed if case.seed is None else case.seed
        cutoff: Any = settings.cutoff if case.cutoff is None else case.cutoff
        context = Context(settings.conditions, case.solver_version, case.machine)
        entry = Entry(
            instance,
            settings.configuration,
            context,
            case.status,
            case.kpi,
            seed,
            cutoff,
            case.source or source,
            case.warnings,
            case.key,
            origin,
        )
        # After the digest: the family's version moves on, and a retry must still be known as one.
        if self._solver_version and not case.solver_version:
            entry.context = Context(settings.conditions, self._solver_version, case.machine)
        return entry

    def _check_kpi(self, case: Case) -> None:
        kpi = self._family.kpi
        value = case.kpi.get(kpi.name)
        if value is None and case.status == Status.SOLVED:
            near = did_you_mean(kpi.name, case.kpi) and f" It has {', '.join(map(repr, case.kpi))}."
            raise InvalidInput(
                f"A solved case needs the family's KPI, {kpi.name!r}.{near}", f"kpi.{kpi.name}"
            )
        for name in (*EFFORT, kpi.name) if kpi.cutoff and kpi.direction == "min" else EFFORT:
            if case.kpi.get(name, 0) < 0:
                raise InvalidInput(f"{name} cannot be negative.", f"kpi.{name}")
