import numpy as np
import pytest

from app.domain.errors import InvalidInput, TooLarge
from app.families.bin_packing import MOST_ITEMS, BinPacking, pack
from app.families.bin_packing.heuristics import HEURISTICS, assign

PROBLEM = BinPacking(BinPacking.families[0])


def by_the_definition(items, capacity, heuristic):
    rooms, places = [], []
    for item in items:
        fitting = [b for b, room in enumerate(rooms) if room >= item]
        if heuristic != "first-fit":
            fitting.sort(key=lambda b: rooms[b] if heuristic == "best-fit" else -rooms[b])
        if not fitting:
            fitting = [len(rooms)]
            rooms.append(capacity)
        places.append(fitting[heuristic == "almost-worst-fit" and len(fitting) > 1])
        rooms[places[-1]] -= item
    return places


@pytest.mark.parametrize("heuristic", HEURISTICS)
@pytest.mark.parametrize("kind", [np.int16, float])
def test_a_batch_packs_as_the_definition_does(heuristic, kind):
    items = np.random.default_rng(0).integers(1, 21, (60, 40))
    expected = [by_the_definition(row, 20, heuristic) for row in items.tolist()]
    assert assign(items.astype(kind), 20, heuristic).tolist() == expected


@pytest.mark.parametrize(
    ("heuristic", "bin_of_last"),
    [("first-fit", 0), ("best-fit", 1), ("worst-fit", 2), ("almost-worst-fit", 3)],
)
def test_each_heuristic_takes_its_own_bin(heuristic, bin_of_last):
    packing = pack({"items": [80, 90, 60, 70, 5], "capacity": 100}, {"algorithm": heuristic})
    assert packing.bins[bin_of_last][-1] == 5
    assert packing.usage == pytest.approx(305 / 400)


def test_almost_worst_fit_takes_the_only_bin_that_fits():
    packing = pack({"items": [9, 5, 4], "capacity": 10}, {"algorithm": "almost-worst-fit"})
    assert packing.bins == [[9], [5, 4]]


def test_decimal_lengths_fill_a_bin_exactly():
    assert pack({"items": [0.1, 0.2], "capacity": 0.3}, {"algorithm": "best-fit"}).bins == [[0.1, 0.2]]


def test_features_follow_the_papers_thresholds():
    features = PROBLEM.instance({"items": [15, 16, 34, 35], "capacity": 100}).features
    assert features == pytest.approx(
        {"length": 0.5, "std": 90.5**0.5 / 50, "very_small": 0.25, "small": 0.5, "medium": 0.25}
    )


def test_spelling_and_the_default_capacity_do_not_change_the_instance():
    spelt_out = PROBLEM.instance({"items": [5.0, 7], "capacity": 128.0})
    assert PROBLEM.instance({"items": [5, 7]}).key == spelt_out.key


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"items": []}, "items"),
        ({"items": "1,2"}, "items"),
        *(({"items": [3, bad]}, "items.1") for bad in (0, -1, 129, 10**400, np.nan, True, "4", None, [1])),
        *(({"items": [3], "capacity": bad}, "capacity") for bad in (0, float("inf"), float("nan"), "big")),
    ],
)
def test_bad_input_names_its_field(given, field):
    with pytest.raises(InvalidInput) as error:
        PROBLEM.instance(given)
    assert error.value.field == field


def test_too_many_items_are_refused():
    with pytest.raises(TooLarge):
        PROBLEM.instance({"items": [1] * (MOST_ITEMS + 1)})


def test_a_misspelt_algorithm_gets_a_suggestion():
    with pytest.raises(InvalidInput, match="Did you mean 'best-fit'"):
        pack({"items": [1], "capacity": 2}, {"algorithm": "bestfit"})


def test_samples_are_distinct_instances():
    assert len({PROBLEM.instance(given).key for given in PROBLEM.sample(5, np.random.default_rng(0))}) == 5
