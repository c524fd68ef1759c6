"""Every selector, trained on every damaged copy of the training set."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from app.families.bin_packing import CAPACITY, BinPacking
from app.families.bin_packing.heuristics import HEURISTICS, features
from app.selectors import CLASSIFIERS, selector
from app.selectors.evidence import Evidence
from app.selectors.treatments import TREATMENTS
from app.stats.arrays import Floats
from app.studies.journal import Journal, Progress
from app.studies.missing_values.evolution import evolve, usages
from app.studies.missing_values.mechanisms import MECHANISMS, deleted


@dataclass(frozen=True)
class Preset:
    instances: int
    """In each of the training, validation and test sets."""
    generations: int
    percents: tuple[int, ...]
    replications: int
    """Of each deletion."""
    classifiers: tuple[str, ...] = CLASSIFIERS


@dataclass(frozen=True)
class Instances:
    features: Floats
    usage: Floats
    """Instances by heuristics."""


def instance_sets(preset: Preset, seed: int, journal: Journal, progress: Progress) -> list[Instances]:
    """Training, validation and test sets. Each heuristic is strictly best on a quarter of each."""
    groups = []
    for target in range(len(HEURISTICS)):
        progress("Evolving instances", target, len(HEURISTICS))
        rng = np.random.default_rng([seed, target])
        step = partial(evolve, target, 3 * preset.instances // len(HEURISTICS), preset.generations, rng)
        groups.append(np.split(np.array(journal.once(["instances", target], step)), 3))
    sets = map(np.vstack, zip(*groups, strict=True))
    return [Instances(features(items, CAPACITY), usages(items)) for items in sets]


def trials(
    preset: Preset, sets: list[Instances], seed: int, journal: Journal, progress: Progress
) -> pd.DataFrame:
    """A line for each fit: its mean usage on the validation set, and its accuracy and usages on the test set.

    With nothing missing, mechanisms and treatments are all alike and share their fits.
    """
    training, validation, test = sets
    unseen = np.vstack([validation.features, test.features])
    methods = [*product(preset.classifiers, TREATMENTS), ("auto", "available")]
    conditions = list(product(MECHANISMS, (0, *preset.percents), range(preset.replications)))
    lines = []
    for done, (mechanism, percent, replication) in enumerate(conditions, 1):
        rng = np.random.default_rng([seed, list(MECHANISMS).index(mechanism), percent, replication])
        table = deleted(training.usage, training.features[:, 0], mechanism, percent, rng)
        evidence = Evidence.from_table(training.features, table, BinPacking.families[0].kpi)
        for name, treatment in methods:
            key = [name, replication, *([mechanism, percent, treatment] if percent else [])]
            step = partial(_choices, name, TREATMENTS[treatment](evidence), unseen, seed + replication)
            on_validation, on_test = np.split(np.array(journal.once(key, step)), 2)
            lines.append(
                {
                    "mechanism": mechanism,
                    "percent": percent,
                    "replication": replication,
                    "selector": name,
                    "treatment": treatment,
                    "validation": np.choose(on_validation, validation.usage.T).mean(),
                    "accuracy": np.mean(on_test == test.usage.argmax(axis=1)),
                    "usage": np.choose(on_test, test.usage.T).mean(),
                    "usages": np.choose(on_test, test.usage.T),
                }
            )
        progress("Training selectors", done, len(conditions))
    return pd.DataFrame(lines)


def _choices(name: str, evidence: Evidence, unseen: Floats, seed: int) -> list[int]:
    """A selector that is left with no instance to learn from uses First Fit."""
    return [choice.configuration or 0 for choice in selector(name)(evidence, seed).choose(unseen)]
