"""How long fits and choices take. Run it on an idle machine."""

import argparse
import resource
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np

from app.importers.aslib import Scenario
from app.selectors import auto
from benchmarks.selection.aslib import read_scenarios
from benchmarks.selection.peers import SELECTORS
from benchmarks.selection.worlds import halves, large_base

# Instances, configurations, runs of each instance, features.
LARGE_BASES = ((10_000, 10, 10, 20), (100_000, 10, 1, 20), (100_000, 10, 10, 20), (100_000, 5000, 10, 20))


def timed(work: Callable, *arguments) -> tuple[float, object]:
    start = perf_counter()
    result = work(*arguments)
    return perf_counter() - start, result


def scenario_times(scenario: Scenario, name: str) -> tuple[float, float, float]:
    """A fit on the first training fold, one choice, and a choice in a batch of 1,000."""
    fit, chooser = timed(SELECTORS[name], scenario.evidence.with_rows(scenario.folds != 0), 0)
    single = np.median([timed(chooser.choose, row[None])[0] for row in scenario.features[:9]])
    batch = np.resize(scenario.features, (1000, len(scenario.feature_names)))
    return fit, single, timed(chooser.choose, batch)[0] / len(batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", help="of ASlib scenarios; without it, simulated bases"
    )
    parser.add_argument("--selectors", nargs="+", choices=SELECTORS, default=["auto", "nearest"])
    arguments = parser.parse_args()
    small = halves().evidence(60, np.random.default_rng(0))
    auto.fit(small)
    if arguments.folder:
        scenarios = read_scenarios(arguments.folder)
        for name in arguments.selectors:
            fit, single, batch = np.median([scenario_times(scenario, name) for scenario in scenarios], axis=0)
            print(
                f"{name}: median fit {fit:.2f} s, choice {single * 1e3:.3f} ms, in a batch {batch * 1e6:.0f} µs"
            )
        return
    print(f"60 instances by 12 configurations: {timed(auto.fit, small)[0]:.2f} s")
    for instances, configurations, runs, width in LARGE_BASES:
        seconds, _ = timed(auto.fit, large_base(instances, configurations, runs, width))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{instances * runs:,} cases, {instances:,} instances, {configurations:,} configurations:"
            f" {seconds:.1f} s, peak so far {peak:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
