"""Choices for instances that the selector was not trained on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.evaluation.outcomes import NO_CHOICE, Results
from app.selectors.contract import Selector
from app.selectors.evidence import Evidence
from app.stats.arrays import Bools, Ints


@dataclass(frozen=True)
class CrossValidation:
    evidence: Evidence
    results: Results
    folds: Ints
    """For each row."""
    seed: int
    fitted: Callable[[], None]
    """Called after each fit."""

    def choices(self, selector: Selector, usable: Bools | bool = True) -> Ints:
        """One for each instance, from the `usable` rows of the other folds."""
        rows = self.results.rows
        chosen = self.results.always(NO_CHOICE)
        for fold in np.unique(self.folds):
            chooser = selector(self.evidence.with_rows((self.folds != fold) & usable), self.seed)
            held_out = self.folds[rows] == fold
            choices = chooser.choose(self.evidence.features[rows[held_out]])
            chosen[held_out] = [NO_CHOICE if c.configuration is None else c.configuration for c in choices]
            self.fitted()
        return chosen
