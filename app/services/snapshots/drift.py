"""Notices when production results fall short of what earlier runs promised."""

from dataclasses import dataclass

import numpy as np

from app.domain.case import Status
from app.selectors.distance import Index
from app.services.snapshots.judging import having
from app.services.snapshots.table import Cases, CaseTable
from app.stats.arrays import Floats
from app.storage.changes import SOURCES

FEWEST, RECENT, REFERENCE, NEIGHBOURS = 10, 60, 500, 5
# Results must be this many times worse, and this many standard errors: every write is another look.
WORSE, ERRORS = 1.25, 4.0


@dataclass(frozen=True)
class Shortfall:
    times: float
    """How many times worse than expected."""
    runs: int
    since: float


def shortfall(table: CaseTable) -> Shortfall | None:
    """Compares the latest production runs of the configuration in use with its earlier runs on like instances."""
    cases, verified = table.cases, table.record.standing.verified
    production = cases["source"] == SOURCES.index("production")
    if verified:
        production = (production | (cases["source"] == SOURCES.index("posted"))) & (
            cases["created"] > verified.at
        )
    if production.sum() < FEWEST:
        return None
    in_use = np.bincount(cases["configuration"][np.flatnonzero(production)[-RECENT:]]).argmax()
    cutoff = table.record.family.kpi.cutoff or np.inf
    measured = having(cases, Status.SOLVED) | (
        having(cases, Status.TIMEOUT) & (production | (cases["value"] >= cutoff))
    )
    usable = (cases["configuration"] == in_use) & measured & (cases["value"] > 0)
    runs = cases[usable & production]
    # Its first production runs set the expectation if no campaign did.
    promised = cases[usable & (cases["created"] <= verified.at)][-REFERENCE:] if verified else cases[:0]
    if len(promised) < FEWEST:
        first = min(len(runs) // 2, REFERENCE)
        promised, runs = runs[:first], runs[first:]
    if min(len(promised), len(runs)) < FEWEST:
        return None
    runs = runs[-REFERENCE:]
    worse = _surprise(table, promised, runs)

    # The stretch up to the latest run that stands out most, if the latest runs bear it out.
    lengths = np.arange(1, len(worse) + 1)
    means = np.cumsum(worse[::-1]) / lengths
    spread = max(float(np.diff(worse).std()) / 2**0.5, 0.05)
    errors = means / (spread * np.sqrt(1 / lengths + 1 / len(promised)))
    at = FEWEST - 1 + int(errors[FEWEST - 1 :].argmax())
    if errors[at] < ERRORS or min(means[at], means[min(at, RECENT)]) < np.log(WORSE):
        return None
    return Shortfall(float(np.exp(means[at])), at + 1, float(runs["created"][-at - 1]))


def _surprise(table: CaseTable, promised: Cases, runs: Cases) -> Floats:
    """The log of how much worse each run was than the promised runs on its nearest instances."""
    index = Index(table.features(promised["instance"]), table.encoder.categorical, table.scaled)
    distance, nearest = index.nearest(table.features(runs["instance"]), NEIGHBOURS)
    earlier = np.log(promised["value"])
    # Where the features tell no instances apart, the nearest few would be an arbitrary few.
    expected = earlier[nearest].mean(axis=1) if distance.any() else earlier.mean()
    return (np.log(runs["value"]) - expected) * (1 if table.record.family.kpi.direction == "min" else -1)
