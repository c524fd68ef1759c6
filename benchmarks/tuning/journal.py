"""Finished trials on disk, so that an interrupted benchmark repeats no solve."""

from pathlib import Path
from typing import Any

import orjson

from app.domain.case import Status
from app.domain.run import Outcome, Trial
from app.domain.values import canonical

RUNS = Path(__file__).parents[1] / "runs" / "tuning"


class Journal:
    def __init__(self, name: str) -> None:
        self.path = RUNS / f"{name}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def read(self) -> list[Trial]:
        return [_trial(orjson.loads(line)) for line in self.path.read_bytes().splitlines()]

    def append(self, trial: Trial) -> None:
        with self.path.open("ab") as file:
            file.write(orjson.dumps(trial, option=orjson.OPT_APPEND_NEWLINE))


def identity(trial: Trial) -> str:
    return canonical([trial.instance, trial.configuration, trial.seed])


def _trial(fields: dict[str, Any]) -> Trial:
    outcome = Outcome(**fields["outcome"] | {"status": Status(fields["outcome"]["status"])})
    return Trial(**fields | {"outcome": outcome})
