from dataclasses import replace

import numpy as np
import pytest

from app.domain.family import Family
from app.families import installed_families, problem_of
from app.families.assembly import Assembly
from app.families.checks import check_family


@pytest.mark.parametrize("family", installed_families(), ids=lambda family: family.name)
def test_every_installed_family(family):
    check_family(problem_of(family))


def test_named_features():
    problem = problem_of(Family("routing", features=("stops", "depot")))
    check_family(problem, [{"features": {"stops": 4, "depot": "north"}}])


def test_model_files():
    problem = problem_of(Family("folder", "models", ("rows", "columns"), "highs", default={}))
    check_family(problem, [{"model": "an-id", "described": {"rows": 2.0, "columns": 3.0}}])


class Unseeded(Assembly):
    def sample(self, count, rng):
        return super().sample(count, np.random.default_rng())


class Forgetful(Assembly):
    def instance(self, given):
        return replace(super().instance(given), features={})


class Trusting(Assembly):
    def instance(self, given):
        return super().instance({"demand": [given["demand"][product] for product in range(3)]})


@pytest.mark.parametrize(
    ("broken", "message"), [(Unseeded, "generator"), (Forgetful, "`features`"), (Trusting, "InvalidInput")]
)
def test_a_broken_problem_is_caught(broken, message):
    with pytest.raises(AssertionError, match=message):
        check_family(broken(Assembly.families[0]))
