"""How far apart instances are, and whether they fall into kinds: groups with nothing in between them."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score

from app.domain.values import Features
from app.stats.arrays import Floats, Ints

MOST_KINDS, SMALLEST_KIND = 4, 4
# The mean silhouette from which Kaufman and Rousseeuw call a structure strong.
DISTINCT = 0.7


def squared_distances(instances: Sequence[Features]) -> Floats:
    """Between each two instances, with every feature on the same scale."""
    distance = np.zeros((len(instances), len(instances)))
    for name in sorted({name for features in instances for name in features}):
        values = [features.get(name) for features in instances]
        if any(isinstance(value, str) for value in values):
            labels = np.array(values, str)
            distance += 2.0 * (labels != labels[:, None])
        elif (known := ~np.isnan(column := np.arcsinh(np.array(values, float)))).any():
            scaled = np.nan_to_num(column - column[known].mean()) / (column[known].std() + 1e-9)
            distance += (scaled - scaled[:, None]) ** 2
    return distance


def kinds(distance: Floats) -> Ints:
    """Each instance's kind, from the distances between their features. All are 0 in a family of one piece."""
    found, clearest = np.zeros(len(distance), np.intp), DISTINCT
    if len(distance) < 2 * SMALLEST_KIND:
        return found
    tree = linkage(squareform(distance, checks=False), "ward")
    for labels in cut_tree(tree, range(2, MOST_KINDS + 1)).T:
        if np.bincount(labels).min() >= SMALLEST_KIND:
            clarity = silhouette_score(distance, labels, metric="precomputed")
            if clarity > clearest:
                found, clearest = labels, clarity
    return found
