"""One configuration for the whole family: the one with the lowest expected cost."""

import numpy as np

from app.selectors.contract import Choice, Chooser, Constant, no_evidence
from app.selectors.evidence import Evidence
from app.selectors.learning.hardness import prepared
from app.selectors.learning.standings import Standings


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    sample = prepared(evidence, np.random.default_rng(seed))
    if sample is None:
        return Constant(no_evidence(evidence.default))
    standings = Standings(sample, evidence.default)
    reason = "It has the lowest expected cost over the family's instances."
    return Constant(
        Choice(standings.best, "family-best", reason, None, standings.alternatives(standings.best))
    )
