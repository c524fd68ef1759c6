"""SMAC3's facade for algorithm configuration."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from ConfigSpace import Categorical, ConfigurationSpace
from smac import AlgorithmConfigurationFacade, Scenario
from smac.runhistory import TrialValue

from app.domain.values import Configuration
from benchmarks.tuning.target import Target

# SMAC3 fails on all nine of the plant's features.
FEATURES = 3


def tune(target: Target) -> list[tuple[float, Configuration]]:
    """Each new incumbent, with the solver seconds spent when it was found."""
    space = ConfigurationSpace(seed=target.seed)
    space.add([Categorical(d.name, range(len(d.values)), default=0) for d in target.space])
    features = {key: list(values.values())[:FEATURES] for key, values in target.instances.items()}
    incumbents: list[tuple[float, Configuration]] = []
    with TemporaryDirectory() as folder:
        scenario = Scenario(
            space,
            output_directory=Path(folder),
            n_trials=10**6,
            instances=list(features),
            instance_features=features,
            seed=target.seed,
        )
        smac = AlgorithmConfigurationFacade(
            scenario, lambda config, instance, seed: 0, logging_level=logging.ERROR
        )
        while target.spent < target.budget:
            trial = smac.ask()
            cost = target.cost(target.configuration(dict(trial.config)), trial.instance, trial.seed % 10**9)
            smac.tell(trial, TrialValue(cost), save=False)
            best = target.configuration(dict(smac.intensifier.get_incumbent()))
            if not incumbents or best != incumbents[-1][1]:
                incumbents.append((target.spent, best))
    return incumbents
