"""Posts a scenario's training fold to a running service, which must then choose as the benchmark did."""

import argparse
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import httpx
import numpy as np

from app.importers.aslib import Scenario, read_scenario
from benchmarks.selection.aslib import choices
from tests.support.processes import Server

BATCH = 1000


def served_choices(http: httpx.Client, scenario: Scenario, fold: int) -> list[int]:
    """The cases are posted in a random order, since no choice may depend on it."""
    family = f"{scenario.name.lower()}-fold-{fold}"
    definition = {"name": family, "features": scenario.feature_names, "kpi": asdict(scenario.kpi)}
    http.post("/families", json=definition).raise_for_status()
    cases = scenario.cases()
    training = np.random.default_rng(0).permutation(np.flatnonzero(scenario.folds[scenario.row] != fold))
    bodies = [
        {"family": family, **case.given}
        | {name: getattr(case, name) for name in ("instance", "configuration", "status", "kpi", "seed")}
        for case in (cases[run] for run in training)
    ]
    for start in range(0, len(bodies), BATCH):
        http.post("/cases", json=bodies[start : start + BATCH]).raise_for_status()
    instances = [{"features": scenario.named_features(row)} for row in np.flatnonzero(scenario.folds == fold)]
    reply = http.post("/recommend/batch", json={"family": family, "wait": True, "instances": instances})
    answers = reply.raise_for_status().json()["recommendations"]
    return [scenario.algorithms.index(answer["configuration"]["algorithm"]) for answer in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", type=Path, nargs="+")
    parser.add_argument("--fold", type=int, default=0)
    arguments = parser.parse_args()
    differing = 0
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/served.sqlite") as server:
        for scenario in map(read_scenario, arguments.scenarios):
            served = served_choices(server.http, scenario, arguments.fold)
            same = np.equal(served, choices(scenario, "auto", 0.0, 0, arguments.fold))
            print(f"{scenario.name}: {same.sum()} of {len(same)} choices are the benchmark's", flush=True)
            differing += (~same).sum()
    sys.exit(1 if differing else 0)


if __name__ == "__main__":
    main()
