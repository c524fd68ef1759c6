"""What one run of one tuner found."""

from dataclasses import dataclass, field
from pathlib import Path

import orjson

from app.domain.family import Family
from app.domain.values import Configuration
from benchmarks.tuning.journal import RUNS

PUBLISHED = Path(__file__).parent / "results"


@dataclass(frozen=True)
class Result:
    tuner: str
    budget: float
    seed: int
    spent: float
    overhead: float
    """The tuner's own CPU seconds."""
    served: Configuration
    incumbents: list[tuple[float, Configuration]] = field(default_factory=list)
    """Each new best configuration, with the solver seconds spent by then."""
    choices: dict[str, Configuration] = field(default_factory=dict)
    """By unseen instance, where a selector chose for each."""

    def at(self, seconds: float) -> Configuration:
        return next((found for spent, found in reversed(self.incumbents) if spent <= seconds), {})


def name(tuner: str, budget: float, seed: int) -> str:
    return f"{tuner}-{budget:g}-{seed}"


def folder(family: Family) -> Path:
    """Gurobi's licence forbids publishing its results, so they stay where git ignores them."""
    return (PUBLISHED if family.solver == "highs" else RUNS) / family.name


def save(family: Family, result: Result) -> None:
    folder(family).mkdir(parents=True, exist_ok=True)
    path = folder(family) / f"{name(result.tuner, result.budget, result.seed)}.json"
    path.write_bytes(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE))


def load(family: Family) -> list[Result]:
    return [Result(**orjson.loads(path.read_bytes())) for path in sorted(folder(family).glob("*.json"))]
