"""Named features as the rows of numbers that selectors take."""

import math
from collections.abc import Sequence

import numpy as np

from app.domain.values import Features
from app.stats.arrays import Bools, Floats


class Encoder:
    """A feature gives a column of numbers, a column of category codes, or both if it has held both.

    Codes follow the categories' sorted order, so they do not depend on the order of arrival.
    """

    def __init__(self, names: Sequence[str], categories: Sequence[dict[str, int]], numeric: Bools) -> None:
        """`categories` numbers each feature's categories by arrival; `numeric` says which have held a number."""
        self.names, self.numeric = names, numeric
        self.categories = [dict(known) for known in categories]
        self._spellings = [list(known) for known in categories]
        self._ranks = [np.append(np.argsort(np.argsort(list(known))), -1.0) for known in categories]
        plain = [(at, bool(known) and not numeric[at]) for at, known in enumerate(categories)]
        self._columns = plain + [(at, True) for at, known in enumerate(categories) if known and numeric[at]]
        self.categorical = np.array([is_category for _, is_category in self._columns], bool)
        self._only_numbers = not self.categorical.any()

    def arrange(self, values: Floats, is_text: Bools) -> Floats:
        """From stored values, in which a category is its number by arrival, or -1 if it is new."""
        if self._only_numbers:
            return values
        columns = []
        for at, is_category in self._columns:
            column = np.where(is_text[:, at] == is_category, values[:, at], np.nan)
            if is_category:
                column[is_text[:, at]] = self._ranks[at][values[is_text[:, at], at].astype(int)]
            columns.append(column)
        return np.column_stack(columns)

    def encode(self, instances: Sequence[Features]) -> Floats:
        """From features in the family's order. A category in a column of numbers counts as unknown."""
        if self._only_numbers:
            rows = [[math.nan if type(value) is str else value for value in f.values()] for f in instances]
            return np.array(rows, float)
        coded = [
            [
                known.get(value, -1) if type(value) is str else value
                for known, value in zip(self.categories, f.values(), strict=True)
            ]
            for f in instances
        ]
        is_text = [[type(value) is str for value in features.values()] for features in instances]
        return self.arrange(np.array(coded, float), np.array(is_text))

    def decode(self, values: Floats, is_text: Bools) -> list[Features]:
        """Stored values as named features again."""
        decoded: list[Features] = [dict(zip(self.names, row, strict=True)) for row in values.tolist()]
        for row, at in zip(*np.isnan(values).nonzero(), strict=True):
            decoded[row][self.names[at]] = None
        for row, at in zip(*is_text.nonzero(), strict=True):
            decoded[row][self.names[at]] = self._spellings[at][int(values[row, at])]
        return decoded
