"""Gap closed on ASlib scenarios, with all runs and with training runs deleted at random."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from app.importers.aslib import Scenario, read_scenario
from benchmarks.selection.peers import SELECTORS

RUNS = Path(__file__).parents[1] / "runs" / "selection"
SEEDS = (0, 1, 2)
DELETED = (0.5, 0.75)
SPARSE_SCENARIOS = ("CPMP-2015", "MAXSAT12-PMS", "MIP-2016", "QBF-2011", "SAT11-RAND")


def read_scenarios(folder: Path) -> list[Scenario]:
    return [read_scenario(path.parent) for path in sorted(folder.glob("*/description.txt"))]


def choices(scenario: Scenario, name: str, deleted: float, seed: int, fold: int) -> list[int]:
    """The selector's choices for the fold's instances. They are kept, so that a stopped run resumes."""
    path = RUNS / name / f"{scenario.name}-deleted{deleted:.2f}-seed{seed}-fold{fold}.json"
    if not path.exists():
        kept = np.random.default_rng(seed).random(len(scenario.row)) >= deleted
        chooser = SELECTORS[name](scenario.evidence.with_runs(kept).with_rows(scenario.folds != fold), seed)
        chosen = chooser.choose(scenario.features[scenario.folds == fold])
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps([choice.configuration for choice in chosen]))
        draft.replace(path)
    return json.loads(path.read_text())


def gap_closed(scenario: Scenario, name: str, deleted: float, seed: int) -> float:
    """Over the pooled folds. The single best is picked on each training fold, with all its runs."""
    costs, single_best, selected = scenario.costs, 0.0, 0.0
    for fold in np.unique(scenario.folds).tolist():
        held = scenario.folds == fold
        single_best += costs[held, costs[~held].mean(axis=0).argmin()].sum()
        selected += costs[held, choices(scenario, name, deleted, seed, fold)].sum()
    return (single_best - selected) / (single_best - costs.min(axis=1).sum())


def report(scenarios: list[Scenario], names: list[str], deleted: float) -> None:
    """`auto` runs with every seed, and the slower peers with the first."""
    print(f"\n{deleted:.0%} of training runs deleted\n\n| Scenario | {' | '.join(names)} |")
    print("|---" * (len(names) + 1) + "|")
    gaps = defaultdict(list)
    for scenario in scenarios:
        for name in names:
            seeds = SEEDS if name == "auto" else SEEDS[:1]
            gaps[name].append([gap_closed(scenario, name, deleted, seed) for seed in seeds])
        cells = (f"{np.mean(gaps[name][-1]):.2f}" for name in names)
        print(f"| {scenario.name} | {' | '.join(cells)} |", flush=True)
    print(f"| Mean | {' | '.join(f'{np.mean(gaps[name]):.3f}' for name in names)} |")
    if "auto" in names:
        print("\nauto by seed:", *np.mean(gaps["auto"], axis=0).round(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one folder for each scenario")
    parser.add_argument("--selectors", nargs="+", choices=SELECTORS, default=list(SELECTORS))
    arguments = parser.parse_args()
    scenarios = read_scenarios(arguments.folder)
    if not scenarios:
        parser.error(f"No folder in {arguments.folder} has a description.txt.")
    report(scenarios, arguments.selectors, 0.0)
    sparse = [scenario for scenario in scenarios if scenario.name in SPARSE_SCENARIOS] or scenarios
    for deleted in DELETED:
        report(sparse, [name for name in arguments.selectors if name != "asf"], deleted)


if __name__ == "__main__":
    main()
