"""The selectors that are compared, all behind our own contract."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from app.selectors import selector
from app.selectors.contract import Choice, Selector
from app.selectors.hydra import pairwise_forests


@dataclass(frozen=True)
class Asf:
    scaler: Pipeline
    model: Any

    def choose(self, features):
        frame = _frame(self.scaler.transform(features))
        schedules = self.model.predict(frame)
        return [Choice(int(schedules[name][0][0]), "per-instance", "asf") for name in frame.index]


def asf(evidence, seed):
    """The package's pairwise classifier. It needs every run."""
    from asf.selectors import PairwiseClassifier

    costs = evidence.cells.cost.reshape(len(evidence.features), evidence.configurations)
    scaler = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    model = PairwiseClassifier(budget=evidence.kpi.cutoff, random_state=seed)
    model.fit(_frame(scaler.fit_transform(evidence.features)), _frame(costs))
    return Asf(scaler, model)


def _frame(table: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(table).rename(index=str, columns=str)


SELECTORS: dict[str, Selector] = {
    "auto": selector("auto"),
    "nearest": selector("nearest"),
    "hydra": selector("hydra"),
    "pairwise": lambda evidence, seed: pairwise_forests(evidence, range(evidence.configurations), seed),
    "asf": asf,
}
