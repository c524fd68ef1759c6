"""Recommending a configuration, and saying why. Reads only memory, unless it is told to wait."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from app.domain.errors import TunebaseError
from app.domain.family import SolverName
from app.domain.gain import Gain
from app.domain.values import Configuration, Features
from app.selectors import check_name
from app.selectors.contract import Basis, Choice, no_evidence
from app.selectors.nearest import of_neighbour
from app.services import models
from app.services.base import Base
from app.services.checking import instance_of
from app.services.explanations import Neighbour, Surroundings
from app.services.snapshots.refit import WouldBlock
from app.services.snapshots.snapshot import Snapshot
from app.services.snapshots.table import Catalogue
from app.services.snapshots.view import View

_random = np.random.default_rng()
EXPLORING = {
    "candidate": "Exploring: a promising configuration that lacks evidence.",
    "control": "Exploring: the default, drawn at random so that there is something fair to compare with.",
}


@dataclass(frozen=True)
class Query:
    family: str
    instances: Sequence[Mapping[str, Any]]
    selector: str = "auto"
    wait: bool = False
    explore: bool = False
    listed: bool = False
    """Whether errors should give the instance's position."""


@dataclass
class Expected:
    kpi: str
    over: Literal["default", "family-best"]
    gain: Gain | None = None
    """The share of the KPI saved, with its 95% interval, where there is an estimate."""
    verified: bool = False
    """Whether a campaign measured it on held-back instances."""


@dataclass
class Recommendation:
    configuration: Configuration
    basis: Basis
    reason: str
    expected: Expected
    alternatives: list[Configuration]
    version: int
    """The family's version that the selector had learnt from."""
    solver: SolverName | None
    fixed: Configuration
    neighbours: list[Neighbour] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    exploration: Literal["candidate", "control"] | None = None


def recommend(base: Base, query: Query, block: bool = True) -> list[Recommendation]:
    """With `block` off, raises `WouldBlock` rather than touch the database or wait for a fit."""
    check_name(query.selector)
    current = query.wait or not base.serving
    if current and not block:
        raise WouldBlock
    snapshot = base.snapshot(query.family, block)
    view = snapshot.refresh() if current else snapshot.view
    instances = _features(base, view, query, block)
    if not instances:
        return []
    surroundings = Surroundings(view, instances)
    record = view.table.record

    if decided := foregone(view):
        answers = _answers(view, [decided[0]] * len(instances), decided[1], view.version)
    elif query.selector == "nearest" and surroundings.nearest and all(surroundings.known):
        choices = [of_neighbour(rank, distance) for rank, distance in surroundings.nearest]
        answers = _answers(view, choices, view.table.catalogue, view.version)
    else:
        answers = _trained(snapshot, view, query, instances, surroundings, current, block)
    for answer, neighbours, warnings in zip(
        answers, surroundings.neighbours, surroundings.warnings, strict=True
    ):
        answer.neighbours, answer.warnings = neighbours, warnings
    if query.explore and record.standing.pinned is None:
        _explore(snapshot, view, answers, current, block)
    return answers


def foregone(view: View) -> tuple[Choice, Catalogue] | None:
    """The choice where no selector has a say, with the catalogue that it is numbered in."""
    record = view.table.record
    if record.standing.pinned is not None:
        return Choice(0, "family-best", "An operator pinned this configuration."), Catalogue.of(
            record.standing.pinned
        )
    return None if record.cases else (no_evidence(None), view.table.catalogue)


def _features(base: Base, view: View, query: Query, block: bool) -> list[Features]:
    describe, features = partial(models.features, base, block=block), list[Features]()
    try:
        for given in query.instances:
            features.append(instance_of(view.problem, given, describe).features)
    except TunebaseError as error:
        raise error.within(f"instances.{len(features)}." if query.listed else "") from None
    return features


def _trained(
    snapshot: Snapshot,
    view: View,
    query: Query,
    instances: list[Features],
    around: Surroundings,
    current: bool,
    block: bool,
) -> list[Recommendation]:
    # With no feature to measure a distance in, `nearest` falls back on the family's best.
    falling_back = query.selector == "nearest"
    learnt = snapshot.chooser("family-best" if falling_back else query.selector).get(
        view, current=current or falling_back, block=block
    )
    features = around.features if learnt.encoder is view.table.encoder else learnt.encoder.encode(instances)
    choices = learnt.value.choose(features)
    if falling_back and around.nearest:
        catalogue = view.table.catalogue
        for row in np.flatnonzero(around.known):
            rank, distance = around.nearest[row]
            choices[row] = of_neighbour(learnt.catalogue.rank(catalogue.ranked(rank)), distance)
    return _answers(view, choices, learnt.catalogue, learnt.version)


def _answers(view: View, choices: list[Choice], catalogue: Catalogue, version: int) -> list[Recommendation]:
    family, verified = view.table.record.family, view.table.record.standing.verified
    over: Literal["default", "family-best"] = "family-best" if family.default is None else "default"
    answers = []
    for choice in choices:
        configuration = (
            family.default or {} if choice.configuration is None else catalogue.ranked(choice.configuration)
        )
        if verified and choice.basis == "family-best" and configuration == verified.configuration:
            expected = Expected(
                family.kpi.name if verified.measure == "kpi" else verified.measure, over, verified.gain, True
            )
        else:
            expected = Expected(family.kpi.name, over, choice.gain)
        alternatives = [catalogue.ranked(rank) for rank in choice.alternatives]
        answers.append(
            Recommendation(
                configuration,
                choice.basis,
                choice.reason,
                expected,
                alternatives,
                version,
                family.solver,
                family.fixed,
            )
        )
    return answers


def _explore(
    snapshot: Snapshot, view: View, answers: list[Recommendation], current: bool, block: bool
) -> None:
    learnt = snapshot.explorer.get(view, current=current, block=block)
    family, catalogue = view.table.record.family, learnt.catalogue
    for answer in answers:
        served = catalogue.rank(answer.configuration) if answer.configuration in catalogue else None
        if drawn := learnt.value.draw(served, family.explore, _random):
            rank, answer.exploration = drawn
            answer.configuration, answer.reason = catalogue.ranked(rank), EXPLORING[drawn[1]]
            answer.basis = "default" if answer.configuration == family.default else "per-instance"
            answer.expected, answer.alternatives = Expected(family.kpi.name, answer.expected.over), []
