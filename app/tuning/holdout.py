"""Which instances a campaign tunes on, and which it holds back for the last check."""

from dataclasses import dataclass

from app.domain.values import digest
from app.tuning.search import Brief

HELD_SHARE, FEWEST_HELD, MOST_HELD, MOST_TRAINING = 0.4, 4, 60, 100


def instances_wanted(budget: float) -> int:
    """How many new instances a campaign with this budget can use, held-back ones included."""
    return min(max(round(2.7 * budget**0.5), 2 * FEWEST_HELD), MOST_HELD + MOST_TRAINING)


@dataclass(frozen=True)
class Split:
    training: list[str]
    held_back: list[str]
    """Empty where there are too few instances to spare any."""


def split(brief: Brief) -> Split:
    """Holds back instances that no earlier run has touched, as far as there are any."""
    keys = sorted(brief.instances, key=lambda key: digest([brief.seed, key]))
    if len(keys) < 2 * FEWEST_HELD:
        return Split(keys, [])
    touched = {trial.instance for trial in brief.earlier}
    untouched = sum(key not in touched for key in keys)
    count = max(min(round(HELD_SHARE * len(keys)), MOST_HELD, untouched or len(keys)), FEWEST_HELD)
    held_back = sorted(keys, key=touched.__contains__)[:count]
    return Split([key for key in keys if key not in held_back][:MOST_TRAINING], held_back)
