import numpy as np
import pytest

from app.domain.family import Kpi
from app.selectors import CLASSIFIERS, selector
from app.selectors.evidence import Evidence
from app.selectors.nearest import best_cells
from app.selectors.treatments import TREATMENTS


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns_three_regions(name):
    features = np.random.default_rng(0).random((260, 2)) * [3, 1000]
    region = features[:, 0].astype(int)
    values = np.where(region[:, None] == np.arange(3), 1.0, 2.0)
    chooser = selector(name)(Evidence.from_table(features[:200], values[:200], Kpi()), 0)
    assert np.mean([c.configuration for c in chooser.choose(features[200:])] == region[200:]) > 0.8


@pytest.mark.parametrize(
    ("treatment", "labels"),
    [("available", {0: 1, 1: 0, 2: 1}), ("complete", {0: 1}), ("median", {0: 1, 1: 1, 2: 0, 3: 1})],
)
def test_treatments_label_instances_as_the_paper_does(treatment, labels):
    usage = np.array([[0.8, 0.9], [0.7, np.nan], [np.nan, 0.65], [np.nan, np.nan]])
    evidence = TREATMENTS[treatment](Evidence.from_table(np.arange(4.0)[:, None], usage, Kpi("usage", "max")))
    best = best_cells(evidence)
    instances = evidence.instance[evidence.cells.row[best]]
    assert dict(zip(instances, evidence.cells.configuration[best], strict=True)) == labels
