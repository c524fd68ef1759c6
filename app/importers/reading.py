"""What an importer is told about a file, and what it finds there."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from app.domain.case import Case
from app.domain.family import Kpi, SolverName
from app.domain.values import Configuration, digest


@dataclass(frozen=True)
class Hints:
    solver: SolverName | None = None
    kpi: str | None = None
    cutoff: float | None = None
    features: tuple[str, ...] | None = None
    settled: bool = False
    """Whether the family exists, so that no solver means none, not unknown."""


@dataclass(frozen=True)
class ParameterSet:
    configuration: Configuration
    mean_runtime: float | None
    runtimes: list[float]


@dataclass(frozen=True)
class Tuning:
    """The tuner's own summary. `tested` and `seconds` are None if the log ends before it."""

    tested: int | None
    seconds: float | None
    interrupted: bool
    baseline: ParameterSet
    improved: list[ParameterSet]


@dataclass
class Reading:
    cases: list[Case] = field(default_factory=list)
    candidates: list[Configuration] = field(default_factory=list)
    """Configurations worth trying: a parameter file's, or a tuner's winners."""
    solver: SolverName | None = None
    features: tuple[str, ...] = ()
    kpi: Kpi | None = None
    """With `solver` and `features`, what a family needs to hold these cases."""
    tunings: list[Tuning] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """For the user: what was assumed, and what was left out."""


def add_keys(cases: Iterable[Case]) -> None:
    """Key each case by its content, and by how many equal ones came before it."""
    seen: Counter[str] = Counter()
    for case in cases:
        if case.key is None:
            run = (case.instance, case.given, case.configuration, case.seed, case.status, case.kpi)
            content = digest((*run, case.conditions, case.cutoff, case.solver_version, case.machine))
            seen[content] += 1
            case.key = f"import-{content}-{seen[content]}"


def common_limit(limits: Iterable[float | None]) -> float | None:
    """The cutoff for a new family: the longest limit of its runs, provided that each had one."""
    distinct = set(limits)
    return None if None in distinct else max(filter(None, distinct), default=None)
