"""The second paper's eight classifiers as selectors: each instance is labelled with its best configuration.

They see the best of the available runs. Pass the evidence through `treatments` first for the other two ways.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from app.selectors.contract import Choice, Chooser, Constant, Selector, no_evidence
from app.selectors.distance import Index
from app.selectors.evidence import Evidence
from app.selectors.nearest import best_cells
from app.selectors.portfolio import MOST_MEMBERS, by_prevalence
from app.selectors.ripper import Ripper
from app.stats.arrays import Floats

# Rule learning and kernels take time that grows faster than the data, so a larger base is sampled.
MOST_INSTANCES = 2000
# Standard deviations. An instance further out than this would overflow some of the models.
FURTHEST = 1e6


@dataclass(frozen=True)
class Classifier:
    index: Index
    model: Any
    reason: str

    def choose(self, features: Floats) -> list[Choice]:
        if not len(features):
            return []
        labels = self.model.predict(self.index.embed(features).clip(-FURTHEST, FURTHEST))
        return [Choice(label, "per-instance", self.reason) for label in labels.tolist()]


def adapted(title: str, make: Callable[[int, int], Any]) -> Selector:
    """A selector from a classifier, which `make` builds for a number of instances and a seed."""

    def fit(evidence: Evidence, seed: int = 0) -> Chooser:
        classes = by_prevalence(evidence)[:MOST_MEMBERS]
        if not classes:
            return Constant(no_evidence(evidence.default))
        evidence = evidence.with_runs(np.isin(evidence.configuration, classes))
        best = best_cells(evidence)
        features, labels = evidence.features[evidence.cells.row[best]], evidence.cells.configuration[best]
        by_content = np.lexsort((labels, *features.T))
        sample = np.random.default_rng(seed).permutation(by_content)[:MOST_INSTANCES]
        features, labels = features[sample], labels[sample]
        index = Index(features, evidence.categorical, scaled=True)
        points = index.embed(features)
        if not np.ptp(labels) or not np.ptp(points, axis=0).any():
            reason = "It is most often the best, and nothing tells the instances apart."
            return Constant(Choice(int(np.bincount(labels).argmax()), "family-best", reason))
        # The libraries warn of small classes and early stops, which a sparse base always has.
        with warnings.catch_warnings(record=True, action="ignore"):
            model = make(len(labels), seed).fit(points, labels)
        return Classifier(index, model, f"The class predicted by {title}, from {len(labels)} instances.")

    return fit


ripper = adapted("RIPPER's rules", lambda size, seed: Ripper(seed))
knn = adapted("k nearest neighbours", lambda size, seed: KNeighborsClassifier(min(5, int(size**0.5))))
tree = adapted(
    "a decision tree", lambda size, seed: DecisionTreeClassifier(min_samples_leaf=0.02, random_state=seed)
)
svm_linear = adapted("a linear SVM", lambda size, seed: SVC(kernel="linear"))
svm_poly = adapted("a polynomial SVM", lambda size, seed: SVC(kernel="poly", coef0=1))
svm_rbf = adapted("a Gaussian SVM", lambda size, seed: SVC(kernel="rbf"))
naive_bayes = adapted("naive Bayes", lambda size, seed: GaussianNB())
mlp = adapted(
    "a multi-layer perceptron",
    lambda size, seed: MLPClassifier((8,), solver="lbfgs", alpha=1.0, random_state=seed),
)
