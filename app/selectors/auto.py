"""The default selector: per-instance choice, the family's best or the default, whichever earns it."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.gain import Gain
from app.selectors.contract import Choice, Chooser, Constant, no_evidence
from app.selectors.evidence import Evidence
from app.selectors.learning.comparison import LEAST_COMPARISONS
from app.selectors.learning.encoding import Encoding, Range
from app.selectors.learning.forest import Forest
from app.selectors.learning.hardness import prepared
from app.selectors.learning.policy import learn_policy
from app.selectors.learning.smoothing import hedged
from app.selectors.learning.standings import Standings
from app.selectors.learning.trial import Trial, cross_validated
from app.stats.arrays import Floats, Ints

TREES = 240


@dataclass(frozen=True)
class PerInstance:
    encoding: Encoding
    forest: Forest
    known: Range
    choices: tuple[Choice, ...]
    """One for each column of the forest's scores, then the one for an instance unlike any in the base."""

    def choose(self, features: Floats) -> list[Choice]:
        column = self.forest.lowest(self.encoding.encode(features))
        column[self.known.outside(features)] = -1
        return [self.choices[index] for index in column.tolist()]


def fit(evidence: Evidence, seed: int = 0) -> Chooser:
    random = np.random.default_rng(seed)
    sample = prepared(evidence, random)
    if sample is None:
        return Constant(no_evidence(evidence.default) if evidence.verified is None else _verified(evidence))
    holder = evidence.default if evidence.verified is None else evidence.verified
    # One with too few runs to be proven must not stand in the way of one that can be. A fold lacks some runs.
    standings = Standings(sample, holder, 1 if holder is None else LEAST_COMPARISONS - 1)
    trial = cross_validated(standings, random)
    single, incumbent = _single_choice(trial, evidence)
    if single.configuration is not None:
        single = replace(single, alternatives=standings.alternatives(single.configuration))
    lead = trial.compare(trial.per_instance, trial.best)
    if single.configuration == standings.best and not lead.promising:
        return Constant(single)
    if incumbent is not None and not trial.compare(trial.per_instance, incumbent).proven:
        return Constant(single)
    policy = learn_policy(sample, standings.effects, standings.best, TREES, random)
    if policy is None:
        return Constant(single)
    gain = lead.gain if evidence.default is None else trial.compare(trial.per_instance, evidence.default).gain
    forest = policy.forest(sample, hedged(trial.blend, lead.cost_z))
    choices = _choices(trial, policy.configurations, gain, single, evidence.default)
    return PerInstance(sample.encoding, forest, Range.of(evidence.features, evidence.categorical), choices)


def _single_choice(trial: Trial, evidence: Evidence) -> tuple[Choice, int | None]:
    """The best answer that ignores features, and the incumbent that any other answer has to beat."""
    default, verified, best = evidence.default, evidence.verified, trial.standings.best
    if verified is not None and (default is None or not trial.compare(default, verified).proven):
        incumbent, standing = verified, _verified(evidence)
    elif default is not None:
        incumbent, standing = default, Choice(default, "default", _why_default(trial, default, verified))
    else:
        return Choice(best, "family-best", "It has the lowest expected cost over the whole family."), None
    if best == incumbent or not trial.compare(trial.best, incumbent).proven:
        return standing, incumbent
    if best == default:
        return Choice(
            default, "default", "The default now does better than the campaign's winner."
        ), incumbent
    rival = "the default" if incumbent == default else "the campaign's winner"
    reason = (
        f"The best over the whole family. It beat {rival} on instances that played no part in choosing it."
    )
    gain = None if default is None else trial.compare(trial.best, default).gain
    return Choice(best, "family-best", reason, gain), incumbent


def _verified(evidence: Evidence) -> Choice:
    reason = "A campaign verified it on held-back instances, and nothing has beaten it since."
    return Choice(evidence.verified, "family-best", reason)


def _why_default(trial: Trial, default: int, verified: int | None) -> str:
    if verified is not None:
        return "The default now does better than the campaign's winner."
    counts = trial.standings.sample.counts
    if not counts[default]:
        return "The default has no runs to compare with, so nothing is known to beat it. Report some."
    if 0 < np.delete(counts, default).max(initial=0) < LEAST_COMPARISONS:
        return (
            "No other configuration was run on enough instances to tell whether it helps on new ones. "
            "A campaign, or a job with the method fill, makes such runs."
        )
    return "No other configuration has beaten the default by more than luck."


def _choices(
    trial: Trial, configurations: Ints, gain: Gain | None, single: Choice, default: int | None
) -> tuple[Choice, ...]:
    rival = "the family's best" if default is None else "the default"
    reason = (
        f"It did best on instances like this one. The gain is that of choosing by instance, over {rival}."
    )
    choices = [
        Choice(
            first,
            "per-instance",
            reason,
            gain,
            trial.standings.alternatives(first, trial.per_instance == first),
        )
        for first in configurations.tolist()
    ]
    fallback = "the default" if single.basis == "default" else "the family's best"
    reason = (
        f"This instance is far outside the case base, or its features are unknown, so it gets {fallback}."
    )
    return (*choices, replace(single, reason=reason, gain=None))
