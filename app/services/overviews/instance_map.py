"""Instances laid out in a plane, so that those with similar features lie together."""

from dataclasses import dataclass

import numpy as np

from app.services.snapshots.view import View
from app.stats.arrays import Floats, Ints

FEWEST = 3


@dataclass(frozen=True)
class InstanceMap:
    points: Floats
    names: list[str | None]
    axes: tuple[str, ...]


def of(view: View, instances: Ints) -> InstanceMap | None:
    """Two numeric features are their own axes. Otherwise the axes are the first principal components."""
    table, index = view.table, view.neighbours.index
    if index is None or len(instances) < FEWEST:
        return None
    features, names = table.features(instances), [table.names[instance] for instance in instances]
    if features.shape[1] == 2 and not table.encoder.categorical.any() and not np.isnan(features).any():
        return InstanceMap(features, names, tuple(table.encoder.names))
    embedded = index.embed(features)
    left, lengths, _ = np.linalg.svd(embedded - embedded.mean(axis=0), full_matrices=False)
    if not lengths[0]:
        return None
    points = np.pad(left * lengths, [(0, 0), (0, 1)])[:, :2]
    shares = np.append(lengths**2 / (lengths**2).sum(), 0)
    return InstanceMap(
        points, names, tuple(f"Component {n + 1} ({shares[n]:.0%} of variance)" for n in range(2))
    )
