import math

import gurobipy
import highspy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.errors import InvalidInput
from app.solvers.parameters import parameters


def public(solver):
    return [parameter for parameter in parameters(solver).table.values() if parameter.role != "private"]


def test_the_gurobi_table_agrees_with_the_installed_solver():
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.Model(env=env) as model:
        for parameter in public("gurobi"):
            _, kind, _, low, high, default = model.getParamInfo(parameter.name)
            assert (kind, low, high, default) == (
                type(parameter.default),
                parameter.low,
                parameter.high,
                parameter.default,
            )


def test_the_highs_table_agrees_with_the_installed_solver():
    highs = highspy.Highs()
    for parameter in public("highs"):
        assert highs.getOptionValue(parameter.name) == (highspy.HighsStatus.kOk, parameter.default), (
            parameter.name
        )
    highs.silent()
    for parameter in public("highs"):
        if parameter.role == "search" and math.isfinite(parameter.low):
            assert highs.setOptionValue(parameter.name, parameter.low) == highspy.HighsStatus.kOk
            assert highs.setOptionValue(parameter.name, parameter.low - 1) == highspy.HighsStatus.kError


@given(st.sampled_from(["gurobi", "highs"]), st.data())
def test_any_spelling_gives_one_canonical_form(solver, data):
    table = parameters(solver)
    whole = [parameter for parameter in public(solver) if type(parameter.default) is int]
    chosen = data.draw(st.lists(st.sampled_from(whole), unique_by=id, max_size=5))
    values = {parameter.name: data.draw(st.integers(parameter.low, parameter.high)) for parameter in chosen}
    names, spellings = (
        st.sampled_from([str.lower, str.upper, str]),
        st.sampled_from([int, float, str, " {} ".format]),
    )
    spelt = table.spell(
        {data.draw(names)(name): data.draw(spellings)(value) for name, value in values.items()}, ""
    )
    assert repr(spelt) == repr(dict(sorted(values.items()))) == repr(table.spell(spelt, ""))


@pytest.mark.parametrize(
    "settings",
    [
        {"presolve": "maybe"},
        {"mip_allow_restart": 2},
        {"mip_heuristic_effort": "0,5"},
        {"mip_heuristic_effort": "nan"},
        {"threads": None},
    ],
)
def test_a_value_that_the_solver_would_misread_is_refused(settings):
    with pytest.raises(InvalidInput, match=f"configuration.{next(iter(settings))}"):
        parameters("highs").spell(settings, "configuration")
