"""Runs a search to its end in this process, one solve at a time, with no database."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from app.domain.family import Family
from app.domain.model import ModelFile
from app.domain.run import Trial
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.tuning.search import Search


def run_search(
    search: Search,
    family: Family,
    models: Callable[[str], ModelFile],
    trials: Sequence[Trial] = (),
    on_trial: Callable[[Trial], None] | None = None,
) -> list[Trial]:
    """All the search's trials. It resumes from the finished `trials`; `on_trial` hears of each new one."""
    made = list(trials)
    with SolverProcess() as process:
        while isinstance(trial := search.ask(made), Trial):
            made.append(replace(trial, outcome=run_trial(process, family, models(trial.instance), trial)))
            if on_trial:
                on_trial(made[-1])
    return made
