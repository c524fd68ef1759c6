"""Where new instances lie among those that the base has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.domain.values import Configuration, Features
from app.selectors.distance import Index
from app.services.snapshots.view import View

SHOWN = 3


@dataclass
class Neighbour:
    """A stored instance near the one asked about, and its best case."""

    instance: str | None
    distance: float
    features: Features
    configuration: Configuration
    kpi: float
    """That configuration's mean KPI there, with penalties."""


class Surroundings:
    """Each list has one entry for each instance asked about."""

    def __init__(self, view: View, instances: Sequence[Features]) -> None:
        self._view = view
        self.features = view.table.encoder.encode(instances)
        unknown = np.isnan(self.features).tolist()
        self.known = [not all(row) for row in unknown]
        """Whether any of its features is known."""
        self.neighbours: list[list[Neighbour]] = [[] for _ in instances]
        self.nearest: list[tuple[int, float]] = []
        """The rank of the nearest instance's best configuration, and the distance. Empty for an empty base."""
        self.warnings: list[list[str]] = [[] for _ in instances]
        if index := view.neighbours.index:
            self._find(index)
            self._warn(index, instances, [row for row, flags in enumerate(unknown) if any(flags)])

    def _find(self, index: Index) -> None:
        table, neighbours = self._view.table, self._view.neighbours
        distance, position = index.nearest(self.features, SHOWN)
        found, count = neighbours.members[position.ravel()], position.shape[1]
        best, sign = neighbours.best[found], 1 if table.record.family.kpi.direction == "min" else -1
        columns = (
            [table.names[instance] for instance in found.tolist()],
            distance.ravel().tolist(),
            table.encoder.decode(table.values.take(found, axis=0), table.is_text.take(found, axis=0)),
            map(table.catalogue.__getitem__, best.tolist()),
            (sign * neighbours.cost[found]).tolist(),
        )
        listed = list(map(Neighbour, *columns))
        self.neighbours = [
            listed[row * count : (row + 1) * count] if known else [] for row, known in enumerate(self.known)
        ]
        self.nearest = list(
            zip(table.catalogue.ranks[best[::count]].tolist(), distance[:, 0].tolist(), strict=True)
        )

    def _warn(self, index: Index, instances: Sequence[Features], incomplete: list[int]) -> None:
        encoder = self._view.table.encoder
        for row, column in index.far_outside(self.features):
            name = encoder.names[column]
            self.warnings[row].append(
                f"This instance lies far outside what the case base has seen: {name} is {instances[row][name]}."
            )
        for row in incomplete:
            for known, (name, value) in zip(encoder.categories, instances[row].items(), strict=True):
                if isinstance(value, str) and not known:
                    self.warnings[row].append(
                        f"{name} is text here but never in the case base, so it counts as unknown."
                    )
