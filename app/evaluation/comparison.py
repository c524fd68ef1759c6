"""The default, the family's best, each selector and the oracle, side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from app.evaluation.cross_validation import CrossValidation
from app.evaluation.learning_curve import EIGHTHS, learning_curve
from app.evaluation.outcomes import Outcomes, Results
from app.evaluation.report import Evaluation, Pair, Score
from app.evaluation.scores import in_units, known, score
from app.selectors import selector
from app.selectors.contract import Selector
from app.selectors.evidence import Evidence
from app.stats.arrays import Bools, Ints
from app.stats.splits import instance_folds

MAIN = ("auto", "nearest", "hydra", "nearest-portfolio")
FOLDS = 5
# A base is sampled down to about this many instances and runs, but never below the fewest instances.
MOST_INSTANCES, MOST_RUNS, FEWEST_INSTANCES = 2000, 20_000, 100

Progress = Callable[[int, int], None]
"""Told the fits done and the fits in all."""


def evaluate(
    evidence: Evidence,
    selectors: Sequence[str] = MAIN,
    folds: Ints | None = None,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
    single_best: Selector | None = None,
) -> Evaluation:
    """Cross-validation split by instance. The learning curve and the pairs are the first selector's.

    `folds` gives each row's fold, and then no instance is left out. The gap closed starts from
    `single_best` if it is given, and otherwise from the family's best.
    """
    methods = {name: selector(name) for name in ("family-best", *selectors)}
    if single_best:
        methods = {"single-best": single_best, **methods}
    first = selectors[0] if selectors else "family-best"
    baseline = "family-best" if evidence.default is None else "default"
    with_runs = np.isin(np.arange(len(evidence.features)), evidence.row)
    keep = with_runs if folds is not None else _sample(evidence, with_runs, seed)
    # The verified configuration was picked with sight of every fold.
    base = replace(evidence.with_rows(keep), verified=None)
    folds = instance_folds(base.instance, base.features, FOLDS, seed) if folds is None else folds[keep]
    instances, splits = len(np.unique(base.instance)), len(np.unique(folds))
    report = Evaluation(evidence.kpi, instances, len(base.row), splits, baseline, first, (), None, (), ())
    if splits < 2:
        return replace(report, notes=("An evaluation needs runs on two instances, to hold one out.",))

    results, done, fits = Results(base), count(1), splits * (len(methods) + len(EIGHTHS))
    validation = CrossValidation(base, results, folds, seed, lambda: progress(next(done), fits))
    chosen = {} if evidence.default is None else {"default": results.always(evidence.default)}
    chosen |= {name: validation.choices(method) for name, method in methods.items()}
    chosen |= {} if evidence.verified is None else {"verified": results.always(evidence.verified)}
    chosen["oracle"] = results.oracle()
    outcomes = {name: results.of(choices) for name, choices in chosen.items()}
    references = outcomes[baseline], outcomes[next(iter(methods))], outcomes["oracle"]
    scores = tuple(score(name, own, *references, base.kpi) for name, own in outcomes.items())
    return replace(
        report,
        scores=scores,
        curve=learning_curve(validation, first, outcomes[first], outcomes[baseline]),
        pairs=_pairs(base, results.rows, chosen[first], outcomes[first], outcomes[baseline]),
        notes=tuple(_notes(scores, instances, len(np.unique(evidence.instance[with_runs])))),
    )


def _sample(evidence: Evidence, with_runs: Bools, seed: int) -> Bools:
    instances = len(np.unique(evidence.instance[with_runs]))
    excess = max(instances / MOST_INSTANCES, len(evidence.row) / MOST_RUNS)
    if excess <= 1:
        return with_runs
    # With as many folds as instances, each instance gets a random place of its own.
    places = instance_folds(evidence.instance[with_runs], evidence.features[with_runs], instances, seed + 2)
    keep = with_runs.copy()
    keep[with_runs] = places < max(math.ceil(instances / excess), FEWEST_INSTANCES)
    return keep


def _pairs(base: Evidence, rows: Ints, chosen: Ints, own: Outcomes, baseline: Outcomes) -> tuple[Pair, ...]:
    columns = base.instance[rows], chosen, in_units(baseline.kpi, base.kpi), in_units(own.kpi, base.kpi)
    return tuple(map(Pair, *(column[known(own.kpi, baseline.kpi)].tolist() for column in columns)))


def _notes(scores: Sequence[Score], instances: int, stored: int) -> Iterator[str]:
    if instances < stored:
        yield (
            f"To bound the time, this is a random sample of {instances} of the {stored} instances. "
            "The selectors that are served learn from all of them."
        )
    gaps = [
        f"{own.name} {own.never_run} never run and {own.stopped_early} stopped early"
        for own in scores
        if own.scored < instances
    ]
    if gaps:
        yield (
            f"Some of the {instances} choices could not be scored, and are left out: {'; '.join(gaps)}. "
            "The means then cover different instances, so compare gains, which are paired. Those too are "
            "flattered if slow runs were the ones skipped or stopped."
        )
    if any(own.name == "verified" for own in scores):
        yield (
            "The verified configuration was chosen on these instances, so its row is not held out and no "
            "selector was told of it. The campaign's last check is the fair measure of its gain."
        )
    yield "The oracle picks the best run in hindsight. Where runs are noisy, no selector can reach it."
