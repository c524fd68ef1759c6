"""Learning from production: now and then, try a promising configuration that lacks evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.selectors.evidence import Evidence
from app.selectors.learning.effects import effects_of
from app.selectors.learning.hardness import prepared
from app.stats.arrays import Bools, Floats, Ints

Role = Literal["candidate", "control"]

CONTROL = 0.25
"""The part of the share that goes to the default, once something else is served."""
SURPRISE = 0.35
"""How far, in levels, a configuration with no runs may lie from the average one."""
ENOUGH_ROWS = 100
WORTHWHILE = 0.1
"""The least saving, in levels (so about 10% of the cost), that is worth looking for."""


@dataclass(frozen=True)
class Explorer:
    default: int | None
    candidates: Ints
    # One entry for each configuration.
    effect: Floats
    error: Floats

    def draw(self, served: int | None, share: float, random: np.random.Generator) -> tuple[int, Role] | None:
        """What to run in place of `served`, for at most `share` of requests; otherwise None.

        The draw ignores the instance, which is what makes its runs fair to compare. Each candidate is
        tried as often as it is likely to be the best (Thompson sampling), so trials die out as hope does.
        """
        lot = random.random()
        if lot >= share:
            return None
        if lot < CONTROL * share and self.default is not None and served != self.default:
            return self.default, "control"
        rivals = self.candidates[self.candidates != served]
        if not len(rivals):
            return None
        guess = random.normal(self.effect[rivals], self.error[rivals])
        if (
            served is not None
            and served < len(self.effect)
            and guess.min() > self.effect[served] - WORTHWHILE
        ):
            return None
        return int(rivals[guess.argmin()]), "candidate"


def fit(evidence: Evidence, candidates: Sequence[int]) -> Explorer:
    count = evidence.configurations
    effect, error, rows = np.zeros(count), np.full(count, SURPRISE), np.zeros(count)
    sample = prepared(evidence, np.random.default_rng(0))
    if sample is not None:
        effects = effects_of(sample)
        rows = np.bincount(sample.configuration, sample.weight, count).astype(float)
        # A run or two cannot show that the noise is small.
        effect, error = effects.mean, np.maximum(effects.error, SURPRISE / (1 + rows))
    wanted = (rows < ENOUGH_ROWS) & (np.arange(count) != evidence.default) & ~_only_fails(evidence)
    return Explorer(
        evidence.default, np.intersect1d(np.flatnonzero(wanted), candidates).astype(np.intp), effect, error
    )


def _only_fails(evidence: Evidence) -> Bools:
    """Configurations that have had three runs' worth of chances and finished none."""
    unfinished = evidence.censored | evidence.penalised
    failed, finished = (
        np.bincount(evidence.configuration, evidence.weight * kind, evidence.configurations)
        for kind in (unfinished, ~unfinished)
    )
    return (failed >= 3) & (finished == 0)
