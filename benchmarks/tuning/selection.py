"""What a selector would serve for the unseen instances, given a job's runs."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.domain.case import Status
from app.domain.run import Trial
from app.domain.values import Configuration, Features, canonical
from app.selectors import selector
from app.selectors.evidence import Evidence
from app.stats.costs import penalised
from benchmarks.tuning.arena import Arena


def choices(
    arena: Arena,
    name: str,
    instances: Mapping[str, Features],
    trials: Sequence[Trial],
    verified: Configuration | None,
) -> dict[str, Configuration]:
    family = arena.family
    runs = [(trial, trial.outcome) for trial in trials if trial.outcome and not trial.tuner]
    spelt = {canonical(trial.configuration): trial.configuration for trial, _ in runs} | {"{}": {}}
    number = {spelling: position for position, spelling in enumerate(sorted(spelt))}
    keys, row = np.unique([trial.instance for trial, _ in runs], return_inverse=True)
    cost, censored, penalty = penalised(
        family.kpi,
        np.array([outcome.kpi.get(family.kpi.name, np.nan) for _, outcome in runs]),
        np.array([outcome.status.finished for _, outcome in runs]),
        np.array([outcome.status == Status.TIMEOUT for _, outcome in runs]),
    )
    evidence = Evidence(
        kpi=family.kpi,
        configurations=len(number),
        default=number["{}"],
        features=np.array([list(instances[key].values()) for key in keys], float),
        instance=np.arange(len(keys)),
        context=np.zeros(len(keys), np.intp),
        row=row,
        configuration=np.array([number[canonical(trial.configuration)] for trial, _ in runs]),
        cost=cost,
        censored=censored,
        penalised=penalty,
        weight=np.ones(len(runs)),
        categorical=np.zeros(len(family.features), bool),
        scaled=arena.problem.scaled,
        verified=number[canonical(verified)] if verified else None,
    )
    unseen = np.array([list(features.values()) for features in arena.unseen.values()], float)
    chosen = selector(name)(evidence, 0).choose(unseen)
    ordered = [spelt[spelling] for spelling in number]
    return {key: ordered[choice.configuration] for key, choice in zip(arena.unseen, chosen, strict=True)}
