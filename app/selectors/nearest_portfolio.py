"""The paper's CBR-portfolio method: the nearest instance's best among the portfolio's configurations."""

from collections.abc import Sequence

import numpy as np

from app.selectors import nearest
from app.selectors.contract import Chooser
from app.selectors.evidence import Evidence
from app.selectors.portfolio import portfolio


def among(evidence: Evidence, members: Sequence[int]) -> Chooser:
    return nearest.fit(evidence.with_runs(np.isin(evidence.configuration, members)))


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    return among(evidence, portfolio(evidence))
