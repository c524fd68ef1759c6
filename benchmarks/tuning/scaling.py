"""How a campaign uses more workers."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace

from app.domain.run import Outcome, Trial
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial
from app.tuning.campaign import Campaign, instances_wanted
from app.tuning.search import Brief
from benchmarks.tuning.arena import Arena
from benchmarks.tuning.simulation import FAMILY, Landscape, simulate


def throughput(arena: Arena, budget: float, workers: int) -> float:
    """Solver seconds for each second of wall time, in a real campaign."""
    campaign = Campaign(Brief(arena.family, arena.training(instances_wanted(budget), 0), budget))
    trials: list[Trial] = []
    running: dict[Future[Outcome], tuple[int, SolverProcess]] = {}
    start = time.perf_counter()
    with ExitStack() as stack:
        idle = [stack.enter_context(SolverProcess()) for _ in range(workers)]
        pool = stack.enter_context(ThreadPoolExecutor(workers))
        while True:
            while idle and isinstance(trial := campaign.ask(trials), Trial):
                solve = pool.submit(run_trial, idle[-1], arena.family, arena.model(trial.instance), trial)
                running[solve] = len(trials), idle.pop()
                trials.append(trial)
            if not running:
                return sum(trial.outcome.seconds for trial in trials) / (time.perf_counter() - start)
            for solve in wait(running, return_when=FIRST_COMPLETED).done:
                position, process = running.pop(solve)
                trials[position] = replace(trials[position], outcome=solve.result())
                idle.append(process)


def simulated(budget: float, workers: int, seed: int) -> tuple[float, float, float, float]:
    """The share of the time that workers solve, the search's share of the budget, spending, and the true gain."""
    landscape = Landscape(seed)
    brief = Brief(FAMILY, landscape.instances(instances_wanted(budget)), budget, seed)
    run = simulate(lambda: Campaign(brief), landscape.solve, workers)
    spent = sum(trial.outcome.seconds for trial in run.trials)
    gain = 1 - landscape.factor(Campaign(brief).findings(run.trials).verified or {})
    return spent / workers / run.wall, run.asking / budget, spent / budget, gain
