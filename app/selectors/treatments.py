"""The second paper's three treatments of missing runs. Each gives the evidence that a classifier sees."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.selectors.evidence import Evidence


def available_runs(evidence: Evidence) -> Evidence:
    """No treatment: an instance's label is the best of the runs that it has."""
    return evidence


def complete_cases(evidence: Evidence) -> Evidence:
    """Only the rows on which every configuration was run."""
    runs = np.bincount(evidence.cells.row, minlength=len(evidence.features))
    return evidence.with_rows(runs == len(np.unique(evidence.configuration)))


def median_imputation(evidence: Evidence) -> Evidence:
    """Each missing run is made up, at the median cost of its configuration."""
    cells = evidence.cells
    medians = np.full(evidence.configurations, np.nan)
    for known in np.unique(cells.configuration):
        medians[known] = np.median(cells.cost[cells.configuration == known])
    missing = np.tile(~np.isnan(medians), (len(evidence.features), 1))
    missing[cells.row, cells.configuration] = False
    row, configuration = np.nonzero(missing)
    return replace(
        evidence,
        row=np.append(evidence.row, row),
        configuration=np.append(evidence.configuration, configuration),
        cost=np.append(evidence.cost, medians[configuration]),
        censored=np.append(evidence.censored, np.zeros(len(row), bool)),
        penalised=np.append(evidence.penalised, np.zeros(len(row), bool)),
        weight=np.append(evidence.weight, np.ones(len(row))),
    )


TREATMENTS: dict[str, Callable[[Evidence], Evidence]] = {
    "available": available_runs,
    "complete": complete_cases,
    "median": median_imputation,
}
