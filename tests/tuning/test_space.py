from dataclasses import replace

import pytest

from app.domain.family import Family
from app.solvers.parameters import parameters
from app.tuning.space import dimensions, first_candidates

LINEAR = {"integers": 0.0, "quadratic_terms": 0.0}
EVERY_KIND = [LINEAR, {"integers": 5.0, "quadratic_terms": 2.0}]


@pytest.mark.parametrize("solver", ["gurobi", "highs"])
def test_every_setting_is_a_valid_change_of_a_search_parameter(solver):
    table = parameters(solver)
    space = dimensions(Family("any", solver=solver), EVERY_KIND)
    settings = [{dimension.name: value} for dimension in space for value in dimension.values[1:]]
    for configuration in [*settings, *first_candidates(solver)]:
        spelt = table.of_role(table.spell(configuration, ""), "search")
        assert {name: repr(value) for name, value in spelt.items()} == {
            name: repr(value) for name, value in configuration.items()
        }


def test_the_space_follows_the_kind_of_model():
    family = Family("any", solver="gurobi")

    def names(features, family=family):
        return {dimension.name for dimension in dimensions(family, [features])}

    assert "BarOrder" in names(LINEAR) and not {"Cuts", "PreQLinearize"} & names(LINEAR)
    assert {"Cuts", "PreQLinearize"} <= names(EVERY_KIND[1])
    assert "Cuts" in names({"demand": 4.0}) & names(LINEAR | {"sos_constraints": 3.0})
    assert "Cuts" not in names({}, replace(family, fixed={"Cuts": 0}))
