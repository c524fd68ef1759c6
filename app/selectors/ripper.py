"""RIPPER for several classes, over wittgenstein's two-class learner."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif
from wittgenstein import RIPPER

from app.stats.arrays import Floats, Ints

# The library needs most of a minute for a hundred features, so it gets those that best separate the classes.
MOST_FEATURES = 10


class Ripper:
    """Cohen's scheme: rules for each class in turn, rarest first. The commonest takes what is left."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, points: Floats, labels: Ints) -> Self:
        classes, counts = np.unique(labels, return_counts=True)
        *rarer, self.commonest = classes[np.argsort(counts, kind="stable")]
        separation = np.nan_to_num(f_classif(points, labels)[0])
        self.features = np.sort(np.argsort(-separation, kind="stable")[:MOST_FEATURES])
        self.rules = []
        for label in rarer:
            rules = RIPPER(random_state=self.seed)
            rules.fit(self._frame(points), labels == label, pos_class=True)
            if rules.ruleset_.rules:
                self.rules.append((label, rules))
            points, labels = points[labels != label], labels[labels != label]
        return self

    def predict(self, points: Floats) -> Ints:
        labels = np.full(len(points), self.commonest)
        for label, rules in reversed(self.rules):
            labels[np.array(rules.predict(self._frame(points)), bool)] = label
        return labels

    def _frame(self, points: Floats) -> pd.DataFrame:
        return pd.DataFrame(points[:, self.features]).add_prefix("feature")
