"""What has been decided about a family's configurations, by campaigns and by its operator."""

from dataclasses import dataclass, field

from app.domain.gain import Gain
from app.domain.values import Configuration


@dataclass(frozen=True)
class Verified:
    """A configuration that beat the default on instances and seeds that played no part in choosing it."""

    configuration: Configuration
    gain: Gain | None
    job: str
    solver_version: str | None
    at: float
    measure: str = "kpi"
    """What the gain is in: the KPI, or the gap at the cutoff where instances never finish."""


@dataclass(frozen=True)
class Standing:
    verified: Verified | None = None
    pinned: Configuration | None = None
    banned: list[Configuration] = field(default_factory=list)
    candidates: list[Configuration] = field(default_factory=list)
