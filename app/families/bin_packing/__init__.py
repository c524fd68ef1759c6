"""One-dimensional bin packing: an instance is a list of items, and a configuration names a heuristic."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.domain.errors import InvalidInput, TooLarge, did_you_mean
from app.domain.family import Family, Instance, Kpi
from app.domain.values import Configuration
from app.families.bin_packing.heuristics import FEATURES, HEURISTICS, assign, features, usage
from app.families.problem import Problem
from app.stats.arrays import Ints

CAPACITY, ITEMS, LONGEST = 128, 100, 64
MOST_ITEMS, MOST_CAPACITY = 20_000, 10**15
# An item below this share of a bin would be lost in rounding.
LEAST_SHARE = 1e-15

CONFIGURATIONS: tuple[Configuration, ...] = tuple({"algorithm": name} for name in HEURISTICS)


class BinPacking(Problem):
    families = (Family("bin-packing", "bin-packing", FEATURES, kpi=Kpi("usage", "max")),)
    fields = ("items", "capacity")

    def instance(self, given: Mapping[str, Any]) -> Instance:
        items, capacity = given["items"], given.get("capacity")
        capacity = CAPACITY if capacity is None else capacity
        if type(capacity) not in (int, float) or not 0 < capacity <= MOST_CAPACITY:
            message = f"The capacity is a number above 0, up to {MOST_CAPACITY:g}, not {capacity!r}."
            raise InvalidInput(message, "capacity")
        if not isinstance(items, list) or not items:
            raise InvalidInput("Give a list of one or more item lengths, such as [40, 12, 64].", "items")
        if len(items) > MOST_ITEMS:
            raise TooLarge(f"An instance has at most {MOST_ITEMS} items; this has {len(items)}.", "items")
        for position, item in enumerate(items):
            if type(item) not in (int, float) or not item > capacity * LEAST_SHARE:
                raise InvalidInput(
                    f"An item's length is a number above 0, not {item!r}.", f"items.{position}"
                )
            if item > capacity:
                message = f"An item of {item} fits no bin of {capacity}. Shorten it, or give `capacity`."
                raise InvalidInput(message, f"items.{position}")
        values = features(np.array([items], float), capacity)[0].tolist()
        data = {"items": [_plain(item) for item in items], "capacity": _plain(capacity)}
        return Instance(dict(zip(FEATURES, values, strict=True)), data)

    def sample(self, count: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        return [{"items": items, "capacity": CAPACITY} for items in random_items(count, rng).tolist()]


def random_items(count: int, rng: np.random.Generator) -> Ints:
    """Instances of the paper's size, each with lengths drawn evenly from a range of its own."""
    low, high = np.sort(rng.integers(1, LONGEST, (2, count, 1), endpoint=True), axis=0)
    return rng.integers(low, high, (count, ITEMS), endpoint=True)


@dataclass(frozen=True)
class Packing:
    bins: list[list[float]]
    """The lengths of the items in each bin."""
    usage: float


def pack(data: Mapping[str, Any], configuration: Configuration) -> Packing:
    """Pack an instance's `data` with the heuristic that the configuration names."""
    heuristic = configuration.get("algorithm")
    if heuristic not in HEURISTICS:
        hint = did_you_mean(str(heuristic), HEURISTICS) or f" Choose from {', '.join(HEURISTICS)}."
        raise InvalidInput(f"There is no algorithm {heuristic!r}.{hint}", "configuration.algorithm")
    items = np.array([data["items"]], float)
    places = assign(items, data["capacity"], str(heuristic))
    bins: list[list[float]] = [[] for _ in range(places.max() + 1)]
    for item, place in zip(data["items"], places[0], strict=True):
        bins[place].append(item)
    return Packing(bins, float(usage(items, data["capacity"], places)[0]))


def _plain(number: float) -> float:
    """One spelling for 5 and 5.0, so that they make the same instance."""
    return int(number) if number == int(number) else number
