"""Runs one tuner on one family."""

import time
from dataclasses import replace
from importlib import import_module
from itertools import groupby

from app.domain.run import Trial
from app.solvers.process import SolverProcess
from app.tuning.campaign import Campaign, instances_wanted
from app.tuning.gurobi_tuner import GurobiTuner
from app.tuning.local import run_search
from app.tuning.search import Brief, Search
from benchmarks.tuning.arena import Arena
from benchmarks.tuning.journal import Journal
from benchmarks.tuning.result import Result, name
from benchmarks.tuning.selection import choices
from benchmarks.tuning.target import Target

TUNERS = ("campaign", "optuna", "smac", "gurobi-tuner")
GUROBI_TUNER_INSTANCES = 4


def tune(arena: Arena, tuner: str, budget: float, seed: int) -> Result:
    journal = Journal(f"{arena.family.name}/{name(tuner, budget, seed)}")
    if tuner == "campaign":
        return _campaign(arena, budget, seed, journal)
    if tuner == "gurobi-tuner":
        brief = Brief(arena.family, arena.training(GUROBI_TUNER_INSTANCES, seed), budget, seed)
        trials, result = _search(arena, tuner, GurobiTuner(brief), brief, journal)
        return replace(result, choices=choices(arena, "nearest", brief.instances, trials, None))
    peer = import_module(f"benchmarks.tuning.{tuner}_peer")
    with SolverProcess() as process:
        target, start = Target(arena, budget, seed, journal, process), time.process_time()
        incumbents = peer.tune(target)
    served = incumbents[-1][1] if incumbents else {}
    return Result(tuner, budget, seed, target.spent, time.process_time() - start, served, incumbents)


def _campaign(arena: Arena, budget: float, seed: int, journal: Journal) -> Result:
    brief = Brief(arena.family, arena.training(instances_wanted(budget), seed), budget, seed)
    campaign = Campaign(brief)
    trials, result = _search(arena, "campaign", campaign, brief, journal)
    findings = campaign.findings(trials)
    print(findings.summary)
    steps = groupby(findings.details.get("trajectory", []), lambda step: step["configuration"])
    served = findings.verified or {}
    chosen = choices(arena, "auto", brief.instances, trials, findings.verified)
    return replace(
        result,
        served=served,
        incumbents=[(next(same)["seconds"], configuration) for configuration, same in steps],
        choices=chosen if any(one != served for one in chosen.values()) else {},
    )


def _search(
    arena: Arena, tuner: str, search: Search, brief: Brief, journal: Journal
) -> tuple[list[Trial], Result]:
    start = time.process_time()
    trials = run_search(search, arena.family, arena.model, journal.read(), journal.append)
    spent = sum(trial.outcome.seconds for trial in trials if trial.outcome)
    return trials, Result(tuner, brief.budget, brief.seed, spent, time.process_time() - start, {})
