from dataclasses import replace

import numpy as np
import pytest

from app.domain.family import Kpi
from app.selectors import nearest
from app.selectors.distance import Index
from app.selectors.evidence import Evidence


@pytest.mark.parametrize("shape", [(2, 3), (100, 3), (900, 3), (900, 40)])
def test_the_index_finds_the_euclidean_nearest(shape):
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=shape), rng.normal(size=(300, shape[1]))
    index = Index(points[:-1], np.zeros(shape[1], bool), scaled=False).extended(points[-1:])
    exact = np.linalg.norm(queries[:, None] - points, axis=2)
    distance, position = index.nearest(queries, 3)
    assert (position == exact.argsort()[:, :3]).all()
    assert distance == pytest.approx(np.sort(exact)[:, :3])


def test_features_in_different_units_are_scaled():
    features, runtimes = np.array([[0, 1000.0], [1, 1100], [0, 5000]]), np.array([[1.0, 2], [2, 1], [1, 2]])
    evidence, query = Evidence.from_table(features, runtimes, Kpi()), np.array([[1, 1000.0]])
    assert [
        nearest.fit(replace(evidence, scaled=s)).choose(query)[0].configuration for s in (True, False)
    ] == [1, 0]
