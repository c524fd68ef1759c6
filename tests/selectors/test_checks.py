from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from app.selectors import SELECTORS, nearest, selector
from app.selectors.checks import BrokenContract, check_selector
from app.selectors.contract import Choice, Constant


@pytest.mark.parametrize("name", SELECTORS)
def test_every_selector_keeps_the_contract(name):
    check_selector(selector(name))


def unseeded(evidence, seed, calls=count()):  # noqa: B008
    return Constant(Choice(next(calls) % 3, "family-best", ""))


def first_cases_only(evidence, seed):
    return nearest.fit(evidence.with_runs(np.arange(len(evidence.row)) < 30))


def trusts_capped_runs(evidence, seed):
    return nearest.fit(replace(evidence, censored=np.zeros_like(evidence.censored)))


def always_minimises(evidence, seed):
    return nearest.fit(replace(evidence, cost=np.abs(evidence.cost)))


def needs_two_instances(evidence, seed):
    return nearest.fit(evidence, int(evidence.instance[1]))


@pytest.mark.parametrize(
    ("broken", "check"),
    [
        (unseeded, "is_repeatable_with_a_seed"),
        (first_cases_only, "ignores_the_order_of_cases"),
        (trusts_capped_runs, "is_not_fooled_by_runs_stopped_early"),
        (always_minimises, "maximises_a_score"),
        (needs_two_instances, "takes_the_best_of_one_instance: raised IndexError"),
    ],
)
def test_a_broken_selector_fails_the_check_for_its_fault(broken, check):
    with pytest.raises(BrokenContract, match=check):
        check_selector(broken)
