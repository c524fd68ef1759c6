"""Whether a family is really several: groups of instances with nothing in between them."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score

from app.stats.arrays import Floats, Ints

MOST_KINDS, SMALLEST_KIND = 4, 4
# The mean silhouette from which Kaufman and Rousseeuw call a structure strong.
DISTINCT = 0.7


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
