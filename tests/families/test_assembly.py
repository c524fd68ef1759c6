from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from app.domain.errors import InvalidInput
from app.families.assembly import PLANT, Assembly
from app.families.assembly.plant import Plant
from app.services.solving import solve

GUROBI, HIGHS = Assembly.families
TOML = files("app.families.assembly").joinpath("plant.toml").read_bytes()


@pytest.mark.parametrize(
    ("demand", "features", "cost"),
    [
        ([84, 84, 84], [336, 336, 252, 96, 98, 67], 8514.4),
        ([100, 120, 90], [430, 400, 310, 128, 114, 86], 10664.3),
        ([130, 95, 111], [431, 447, 336, 124, 128, 90], 10877.4),
        ([112, 112, 112], [448, 448, 336, 128, 130, 89], 10916.0),
        ([88, 137, 125], [487, 475, 350, 149, 145, 101], 12063.5),
        ([140, 140, 140], [560, 560, 420, 161, 161, 112], 13119.3),
    ],
)
def test_the_check_values(demand, features, cost):
    assert list(Assembly(GUROBI).instance({"demand": demand}).features.values()) == demand + features
    assert solve(GUROBI, {"demand": demand}, {})["objective"] == pytest.approx(cost, rel=1e-4)


@pytest.mark.parametrize(("demand", "cost"), [([100, 120, 92], 10396.3), ([130, 95, 111], 10578.5)])
def test_the_two_period_plant(demand, cost):
    assert solve(HIGHS, {"demand": demand}, {})["objective"] == pytest.approx(cost, rel=1e-4)


def test_the_size_of_the_linear_form():
    text = Assembly(GUROBI).model({"demand": [100, 120, 90]}).content.decode()
    assert (text.count("\n 0 <= "), text.count("\n c") - text.count("\n cells") - 1) == (1571, 723)


def test_both_forms_give_the_same_optimum_where_parts_must_move_between_cells():
    small = PLANT.model_dump(mode="json") | {"cells": [[1, 2], [3]], "clashes": []}
    small["modules"] = {name: small["modules"][name] for name in ("A", "B", "C")}
    small["products"] = {
        name: product | {"shares": [0.5, 0.5]} for name, product in small["products"].items()
    }
    linear, quadratic = (
        solve(replace(GUROBI, options={"plant": small | {"form": form}}), {"demand": [20, 20, 20]}, {})
        for form in ("linear", "quadratic")
    )
    assert linear["plan"]["cells"] == 2
    assert quadratic["objective"] == pytest.approx(linear["objective"], rel=1e-4)


def test_demand_by_period_and_products_with_nothing_due():
    problem = Assembly(GUROBI)
    assert problem.instance({"demand": PLANT.schedule([100, 120, 90])}) == problem.instance(
        {"demand": [100, 120, 90]}
    )
    plan = solve(GUROBI, {"demand": [[5, 0, 0, 0], [0, 0, 0, 7], [0, 0, 0, 0]]}, {})["plan"]
    assert [list(period["routes"]) for period in plan["periods"]] == [["p0"], [], [], ["p1"]]


def test_each_design_of_ten_has_one_point_in_each_tenth():
    demands = np.array([given["demand"] for given in Assembly(GUROBI).sample(25, np.random.default_rng(0))])
    assert (len(demands), demands.min() >= 84, demands.max() <= 140) == (25, True, True)
    for design in (demands[:10], demands[10:20]):
        assert (
            np.abs(np.sort(design, axis=0) + 0.5 - (84 + 5.7 * (np.arange(10)[:, None] + 0.5))).max()
            <= 5.7 / 2 + 0.5
        )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"0.40, 0.30", b"0.50, 0.30", "add up to 1"),
        (b"[11, 13]", b"[11, 99]", "99"),
        (b"= 900", b"= -900", "period_minutes"),
        (b"cell_price", b"cell_prize", "cell_pri"),
    ],
)
def test_a_faulty_plant_names_the_cause(old, new, cause):
    with pytest.raises(InvalidInput, match=cause):
        Plant.from_toml(TOML.replace(old, new, 1))
