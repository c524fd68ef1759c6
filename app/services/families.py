"""Creating families, and steering them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from app.domain.errors import Conflict, InvalidInput
from app.domain.family import Family
from app.domain.job import OPEN
from app.domain.standing import Standing
from app.domain.values import Configuration, canonical
from app.families import Absent, installed_families, problem_of
from app.families.assembly.plant import Plant
from app.families.model_features import FEATURES
from app.services.base import Base
from app.services.checking import configuration_of, plain
from app.solvers.parameters import parameters
from app.storage import cases, families, jobs
from app.storage.families import FamilyRecord


@dataclass(frozen=True)
class Changes:
    """What is left at None stays as it is."""

    explore: float | None = None
    fixed: Configuration | None = None
    pin: Configuration | None = None
    unpin: bool = False
    ban: Sequence[Configuration] = ()
    unban: Sequence[Configuration] = ()
    candidates: Sequence[Configuration] = ()


def checked(family: Family) -> Family:
    """The family in canonical form. With a solver and no features, its instances are model files."""
    if family.problem == "assembly":
        plant = Plant.parse(family.options.get("plant", {}))
        options: dict[str, Any] = {"plant": plant.model_dump(mode="json")}
        family = replace(
            family, features=plant.feature_names, options=options, solver=family.solver or "gurobi"
        )
    elif family.problem == "features" and family.solver and family.features in ((), tuple(FEATURES)):
        family = replace(family, problem="models", features=tuple(FEATURES))
    if len(set(family.features)) < len(family.features):
        twice = next(name for name in family.features if family.features.count(name) > 1)
        raise InvalidInput(f"The feature {twice!r} is listed twice.", "features")
    if isinstance(problem := problem_of(family), Absent):
        raise problem.error()
    if family.solver is None:
        return replace(
            family,
            default=None if family.default is None else plain(family.default),
            fixed=plain(family.fixed),
        )
    if family.default:
        raise InvalidInput(
            "A family with a solver has the solver's own defaults. Use `fixed` for settings.", "default"
        )
    if family.solver == "highs" and family.kpi.name == "work":
        raise InvalidInput("HiGHS does not measure work. Use 'cpu' or 'runtime'.", "kpi.name")
    return replace(family, default={}, fixed=parameters(family.solver).spell(family.fixed, "fixed"))


def add(connection: Connection, family: Family) -> bool:
    """Whether the family is new. Giving the same definition again changes nothing."""
    if families.add(connection, family):
        return True
    if replace(families.get(connection, family.name).family, explore=family.explore) != family:
        raise Conflict(f"The family {family.name!r} already exists, with another definition.", "name")
    return False


def create(base: Base, family: Family) -> bool:
    family = checked(family)
    with base.database.write() as connection:
        return add(connection, family)


def change(base: Base, name: str, changes: Changes) -> None:
    with base.database.write() as connection:
        record = families.get(connection, name, lock=True)
        family, standing = record.family, steered(record, changes)
        if changes.explore is not None:
            family = replace(family, explore=changes.explore)
        if changes.fixed is not None:
            family = checked(replace(family, fixed=changes.fixed))
        if family.fixed != record.family.fixed:
            _release_fixed(connection, record, family.fixed)
            standing = replace(standing, verified=None)
        if family != record.family:
            families.redefine(connection, record, family)
        families.set_standing(connection, record, standing)
    base.written(name)


def delete(base: Base, name: str) -> None:
    """Only a family with no cases, so that one slip cannot lose any."""
    with base.database.write() as connection:
        record = families.get(connection, name, lock=True)
        if record.cases or any(job.status in OPEN for job in jobs.latest(connection, record.id)):
            raise Conflict(
                "The family has cases or an open job. Withdraw its imports, or cancel the job.", "name"
            )
        if any(family.name == name for family in installed_families()):
            raise Conflict("This family is built in, or comes from a plug-in.", "name")
        families.remove(connection, record)
    base.written(name)


def steered(record: FamilyRecord, changes: Changes) -> Standing:
    family, standing = record.family, record.standing

    def spelt(configurations: Iterable[Configuration]) -> list[Configuration]:
        return [configuration_of(family, settings) for settings in configurations]

    lifted = spelt(changes.unban)
    banned = [each for each in _distinct([*standing.banned, *spelt(changes.ban)]) if each not in lifted]
    pinned = None if changes.unpin else standing.pinned
    if changes.pin is not None:
        pinned = configuration_of(family, changes.pin)
    if family.default in banned:
        raise InvalidInput(
            "The default is the last resort and cannot be banned. Pin another configuration.", "ban"
        )
    if pinned in banned:
        raise Conflict("A configuration cannot be both pinned and banned. Unpin or unban it first.", "pin")
    entered = [each for each in spelt(changes.candidates) if each != family.default]
    return Standing(standing.verified, pinned, banned, _distinct([*standing.candidates, *entered]))


def _distinct(configurations: Iterable[Configuration]) -> list[Configuration]:
    return list({canonical(each): each for each in configurations}.values())


def _release_fixed(connection: Connection, record: FamilyRecord, fixed: Configuration) -> None:
    """Keep the stored cases true: they were run under the old fixed settings."""
    family = record.family
    if any(job.status in OPEN for job in jobs.latest(connection, record.id)):
        raise Conflict("A job is running under the present fixed settings. Cancel it or wait.", "fixed")
    assumed = {name: family.fixed.get(name) for name in fixed | family.fixed}
    if family.solver:
        table = parameters(family.solver)
        assumed = table.spell({name: table.value(family.fixed, name) for name in assumed}, "fixed")
        for name in fixed.keys() - family.fixed.keys():
            if record.cases and table.find(name, "fixed").role == "search":
                raise Conflict(
                    f"Stored cases were free to set {name}. Fix it in a new family.", f"fixed.{name}"
                )
    cases.restate_conditions(connection, record, assumed)
