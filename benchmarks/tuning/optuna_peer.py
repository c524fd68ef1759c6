"""Optuna: TPE with the Wilcoxon pruner, as its tutorial on tuning solvers has it."""

import numpy as np
import optuna

from app.domain.values import Configuration
from benchmarks.tuning.target import Target


def tune(target: Target) -> list[tuple[float, Configuration]]:
    """Each new incumbent, with the solver seconds spent when it was found."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=target.seed)
    study = optuna.create_study(sampler=sampler, pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1))
    study.enqueue_trial({dimension.name: 0 for dimension in target.space})
    rng, instances = np.random.default_rng(target.seed), list(target.instances)
    incumbents: list[tuple[float, Configuration]] = []
    lowest = np.inf
    while True:
        trial = study.ask()
        chosen = {d.name: trial.suggest_categorical(d.name, range(len(d.values))) for d in target.space}
        configuration, costs = target.configuration(chosen), []
        for step in rng.permutation(len(instances)).tolist():
            if target.spent >= target.budget:
                return incumbents
            costs.append(target.cost(configuration, instances[step], step))
            trial.report(costs[-1], step)
            if trial.should_prune():
                break
        # The tutorial reports a pruned trial's mean so far, which tells the sampler more than "pruned".
        study.tell(trial, float(np.mean(costs)))
        if len(costs) == len(instances) and np.mean(costs) < lowest:
            lowest = np.mean(costs)
            incumbents.append((target.spent, configuration))
