"""What an evaluation reports. A figure that cannot be measured is None, and intervals are 95%."""

from dataclasses import dataclass
from typing import Literal

from app.domain.family import Kpi
from app.domain.gain import Gain


@dataclass(frozen=True)
class Mean:
    """In the KPI's own units. One instance gives no interval."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Score:
    """One way of choosing, over the instances on which its choice can be scored."""

    name: str
    held_out: bool
    """False if the choices were made with sight of these instances' runs, which flatters them."""
    scored: int
    never_run: int
    """Choices left out because the configuration was never run on the instance."""
    stopped_early: int
    """Choices left out because their runs were stopped before the cutoff."""
    par: Mean | None
    """PAR-k: the mean KPI with timeouts and failures at their penalty."""
    mean_kpi: float | None
    """With timeouts and failures at the cutoff, or left out where there is none."""
    timeouts: float
    """Scored choices that timed out or failed. One that did so on half its seeds counts a half."""
    compared: int
    """Instances on which the baseline can be scored too."""
    gain: Gain | None
    """Over the baseline, on those instances."""
    gap_closed: Gain | None
    """0 for the best single configuration, 1 for the oracle."""
    worst_slowdown: float | None
    """The most times worse than the baseline that it was on one instance, early stops included."""


@dataclass(frozen=True)
class Point:
    instances: int
    """Trained on, in the mean over folds."""
    scored: int
    par: Mean | None
    gain: Gain | None


@dataclass(frozen=True)
class Curve:
    selector: str
    points: tuple[Point, ...]
    last_doubling: Gain | None
    """What training on all instances gains over training on half of them."""
    verdict: Literal["helps", "flat", "unclear"]
    explanation: str


@dataclass(frozen=True)
class Pair:
    """The KPI of the baseline and of the held-out recommendation on one instance."""

    instance: int
    """As numbered in the evidence, like `configuration`."""
    configuration: int
    baseline: float
    recommended: float


@dataclass(frozen=True)
class Evaluation:
    kpi: Kpi
    instances: int
    runs: int
    folds: int
    baseline: str
    """The score that gains and slowdowns are measured against: the default, or else the family's best."""
    selector: str
    """Whose recommendations `curve` and `pairs` show."""
    scores: tuple[Score, ...]
    """Empty with fewer than two instances."""
    curve: Curve | None
    pairs: tuple[Pair, ...]
    notes: tuple[str, ...]
    """What a reader must know to take the figures rightly."""
