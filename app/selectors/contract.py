"""What every selector is: a function from evidence to something that chooses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from app.domain.gain import Gain
from app.selectors.evidence import Evidence
from app.stats.arrays import Floats

Basis = Literal["per-instance", "family-best", "default"]


@dataclass(frozen=True, slots=True)
class Choice:
    configuration: int | None
    """None only where there is neither a default nor a usable run."""
    basis: Basis
    reason: str
    gain: Gain | None = None
    """Expected over the default, or over the family's best where there is no default."""
    alternatives: tuple[int, ...] = ()
    """Configurations that complement the choice, for users who race several."""


class Chooser(Protocol):
    """A fitted selector. It never changes, so threads share it, and it can be sent between processes."""

    def choose(self, features: Floats) -> list[Choice]:
        """One choice for each row. Any feature may be NaN, and a category never seen has code -1."""
        ...


Selector = Callable[[Evidence, int], Chooser]
"""Fits on evidence with a seed."""


@dataclass(frozen=True)
class Constant:
    """The same choice for every instance."""

    choice: Choice

    def choose(self, features: Floats) -> list[Choice]:
        return [self.choice] * len(features)


def no_evidence(default: int | None) -> Choice:
    """The answer of a selector that has nothing to learn from."""
    return Choice(default, "default", "The case base has no usable run yet, so this is the default.")
