import numpy as np

from app.domain.family import Kpi
from app.selectors import hydra, nearest, nearest_portfolio
from app.selectors.evidence import Evidence
from app.selectors.portfolio import MOST_MEMBERS, by_prevalence, portfolio

NAN = np.nan


def table(values, features=None, **options):
    values = np.array(values, float)
    features = np.arange(len(values)) if features is None else features
    return Evidence.from_table(np.array(features, float)[:, None], values, Kpi(cutoff=100), **options)


def chosen(chooser, *positions):
    return [choice.configuration for choice in chooser.choose(np.array(positions, float)[:, None])]


# 2 is best four times. 0 ties with it three times and never beats it. 1 is best once.
STOPS_EARLY = [[1, 5, 1], [1, 5, 1], [1, 5, 1], [2, 5, 1], [9, 1, 9]]


def test_members_join_in_order_of_prevalence():
    assert portfolio(table([[5, 1, 9, 9], [5, 1, 9, 9], [5, 9, 1, 9], [5, 1, 9, 9]])) == [1, 2]


def test_the_portfolio_stops_at_the_first_candidate_that_lowers_no_cost():
    assert by_prevalence(table(STOPS_EARLY)) == [2, 0, 1]
    assert portfolio(table(STOPS_EARLY)) == [2]


def test_nearest_portfolio_passes_over_a_configuration_outside_the_portfolio():
    assert chosen(nearest.fit(table(STOPS_EARLY)), 4) == [1]
    assert chosen(nearest_portfolio.fit(table(STOPS_EARLY)), 4) == [2]


def test_an_instance_that_nothing_solves_makes_nothing_prevalent():
    assert portfolio(table([[500, 500], [500, 500], [9, 1]])) == [1]


def test_a_base_with_a_winner_for_each_instance_has_a_bounded_portfolio():
    assert len(portfolio(table(np.where(np.eye(50), 1, NAN)))) == MOST_MEMBERS


def test_hydra_finds_each_regions_winner_from_pairs_observed_together():
    position = np.arange(90)
    values = 1.0 + np.abs(position[:, None] // 30 - np.arange(3))
    values[position, position % 3] = NAN
    assert chosen(hydra.fit(table(values)), 10, 45, 80) == [0, 1, 2]


def test_hydra_weighs_a_rare_large_loss_over_many_small_ones():
    values = [[1, 1.1]] * 9 + [[90, 1]]
    assert chosen(hydra.fit(table(values, np.zeros(10))), 0) == [1]


def test_the_weights_drive_the_bootstrap():
    # An even bootstrap would draw the light instance into most trees, which would then isolate it.
    values = [[1, 1.0001], *[[50, 1]] * 9]
    assert chosen(hydra.fit(table(values)), 0) == [1]


def test_a_lower_bound_can_lose_a_pair_but_not_win_it():
    values = np.array([[5, 0.1]] * 5 + [[1, 2]])
    forests = hydra.pairwise_forests(table(values, capped=np.isin(values, (0.1, 2))), [1, 0])
    assert chosen(forests, 0, 5) == [0, 0]
