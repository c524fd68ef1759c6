"""The contract that every selector keeps, as one suite."""

import pickle
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.domain.family import Kpi
from app.selectors.contract import Chooser, Selector
from app.selectors.evidence import Evidence
from app.stats.arrays import Floats

KPI = Kpi(cutoff=100)
QUERIES = np.random.default_rng(1).random((60, 2))


class BrokenContract(AssertionError):
    pass


def check_selector(selector: Selector) -> None:
    """Raises `BrokenContract`, which names each check that the selector fails."""
    failures = []
    for check in CHECKS:
        try:
            kept = check(selector)
        except Exception as error:
            failures.append(f"{check.__name__}: raised {error!r}")
        else:
            failures += [] if kept else [check.__name__]
    if failures:
        raise BrokenContract("The selector fails " + "; ".join(failures))


def is_repeatable_with_a_seed(selector: Selector) -> bool:
    return _chosen(selector(_noisy(), 7)) == _chosen(selector(_noisy(), 7))


def ignores_the_order_of_cases(selector: Selector) -> bool:
    evidence, rng = _noisy(), np.random.default_rng(2)
    rows = rng.permutation(len(evidence.features))
    moved = replace(evidence, features=evidence.features[rows], row=np.argsort(rows)[evidence.row])
    shuffled = moved.with_runs(rng.permutation(len(moved.row)))
    return _chosen(selector(evidence, 0)) == _chosen(selector(shuffled, 0))


def chooses_alike_alone_in_a_batch_and_in_another_process(selector: Selector) -> bool:
    chooser = selector(_noisy(), 0)
    copy = pickle.loads(pickle.dumps(chooser))
    return [_chosen(copy, query[None])[0] for query in QUERIES[:8]] == _chosen(chooser)[:8]


def answers_the_default_with_no_cases(selector: Selector) -> bool:
    empty = Evidence.from_table(np.empty((0, 2)), np.empty((0, 2)), KPI, default=1)
    return {(choice.configuration, choice.basis) for choice in selector(empty, 0).choose(QUERIES)} == {
        (1, "default")
    }


def takes_the_best_of_one_instance(selector: Selector) -> bool:
    return _always(1, selector, QUERIES[:1], np.array([[9.0, 1.0, 5.0]]))


def takes_the_only_configuration(selector: Selector) -> bool:
    return _always(0, selector, QUERIES, 1 + QUERIES[:, :1])


def takes_the_best_when_features_are_constant(selector: Selector) -> bool:
    return _always(1, selector, np.ones_like(QUERIES), _one_winner())


def maximises_a_score(selector: Selector) -> bool:
    return _always(0, selector, QUERIES, _one_winner(), Kpi("score", "max"))


def is_not_fooled_by_runs_stopped_early(selector: Selector) -> bool:
    values = _one_winner()
    values[:, 2] = 0.1
    evidence = Evidence.from_table(QUERIES, values, KPI, capped=values == 0.1)
    return set(_chosen(selector(evidence, 0))) == {1}


def copes_with_unknown_features_and_categories(selector: Selector) -> bool:
    evidence = _noisy()
    features = np.column_stack([evidence.features, np.arange(len(evidence.features)) % 3])
    features[::4, 0] = np.nan
    features[:, 1] = np.nan
    chooser = selector(replace(evidence, features=features, categorical=np.array([False, False, True])), 0)
    chosen = _chosen(chooser, np.array([[np.nan] * 3, [0.5, 0.5, -1], [1e300, -1e300, 0]]))
    return len(chosen) == 3 and set(chosen) <= {0, 1, 2}


CHECKS: tuple[Callable[[Selector], bool], ...] = (
    is_repeatable_with_a_seed,
    ignores_the_order_of_cases,
    chooses_alike_alone_in_a_batch_and_in_another_process,
    answers_the_default_with_no_cases,
    takes_the_best_of_one_instance,
    takes_the_only_configuration,
    takes_the_best_when_features_are_constant,
    maximises_a_score,
    is_not_fooled_by_runs_stopped_early,
    copes_with_unknown_features_and_categories,
)


def _chosen(chooser: Chooser, features: Floats = QUERIES) -> list[int | None]:
    return [choice.configuration for choice in chooser.choose(features)]


def _always(expected: int, selector: Selector, features: Floats, values: Floats, kpi: Kpi = KPI) -> bool:
    return _chosen(selector(Evidence.from_table(features, values, kpi), 0)) == [expected] * len(QUERIES)


def _one_winner() -> Floats:
    """Configuration 1 is always the lowest, and 0 the highest."""
    return np.array([9.0, 1.0, 5.0]) + 0.1 * QUERIES[:, :1]


def _noisy() -> Evidence:
    """A pattern under enough noise and gaps that chance shows in a selector's choices."""
    rng = np.random.default_rng(0)
    features = rng.random((50, 2))
    values = np.exp(2 * np.column_stack([features, 1 - features[:, 0]]) + rng.normal(0, 0.4, (50, 3)))
    values[rng.random(values.shape) < 0.2] = np.nan
    return Evidence.from_table(features, values, KPI)
