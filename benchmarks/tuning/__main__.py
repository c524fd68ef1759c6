"""Run as `uv run python -m benchmarks.tuning COMMAND`. Every command resumes where it stopped."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from benchmarks.tuning import result
from benchmarks.tuning.arena import ARENAS
from benchmarks.tuning.scoring import Scores, entries
from benchmarks.tuning.tuners import TUNERS, tune

IMAGES = Path(__file__).parents[2] / "docs" / "images"
# Family, budget, runs of a campaign, and the tuners that run once beside it.
TABLE = (
    ("assembly-highs", 900, 3, ("optuna", "smac")),
    ("assembly", 900, 3, ("optuna", "smac", "gurobi-tuner")),
    ("assembly", 120, 3, ()),
    ("set-cover", 600, 1, ("optuna", "smac")),
    ("lot-sizing", 600, 1, ("optuna", "smac")),
    ("mixed", 900, 1, ()),
)


def _tune(family: str, tuner: str, budget: float, seed: int) -> None:
    arena = ARENAS[family]()
    if (tuner, budget, seed) not in [(one.tuner, one.budget, one.seed) for one in result.load(arena.family)]:
        found = tune(arena, tuner, budget, seed)
        result.save(arena.family, found)
        print(f"{family}, {tuner}: {found.spent:.0f} solver seconds, and {found.overhead:.0f} of its own")


def _everything(_: Namespace) -> None:
    for family, budget, runs, peers in TABLE:
        for tuner, seed in [*(("campaign", seed) for seed in range(runs)), *((peer, 0) for peer in peers)]:
            _tune(family, tuner, budget, seed)


def _score(given: Namespace) -> None:
    from benchmarks.tuning import table  # The peers' environments need no plotting.

    arena = ARENAS[given.family]()
    wanted = [entry for found in result.load(arena.family) for entry in entries(arena, found, given.curve)]
    scores = Scores(arena)
    scores.measure(wanted, given.jobs)
    lines = table.lines(scores, wanted)
    print(f"The default's mean {arena.family.kpi.name} is {scores.costs(scores.default).mean():.2f}.")
    print(table.markdown(lines))
    if arena.family.solver == "highs":
        table.plot(lines, f"CPU time saved on {given.family}", IMAGES / f"tuning-{given.family}.png")


def _workers(given: Namespace) -> None:
    from benchmarks.tuning import scaling  # The peers' environments need no database.

    one, two = (scaling.throughput(given.budget, workers) for workers in (1, 2))
    print(
        f"Solver seconds a second: {one:.2f} with one worker, {two:.2f} with two; {two / one:.2f} times as fast."
    )


def _simulate(_: Namespace) -> None:
    from benchmarks.tuning import scaling

    print("| Workers | Budget | Busy | Overhead | Spent | True gain |\n|---|---|---|---|---|---|")
    for workers, budget in ((1, 900), (32, 900), (32, 3600)):
        means = np.mean([scaling.simulated(budget, workers, seed) for seed in range(3)], axis=0)
        print(f"| {workers} | {budget} s | {' | '.join(f'{mean:.1%}' for mean in means)} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("tune", help="one tuner on one family")
    one.add_argument("family", choices=ARENAS)
    one.add_argument("tuner", choices=TUNERS)
    one.add_argument("--budget", type=float, default=900)
    one.add_argument("--seed", type=int, default=0)
    one.set_defaults(run=lambda given: _tune(given.family, given.tuner, given.budget, given.seed))
    commands.add_parser("all", help="every tuning run that has no result yet").set_defaults(run=_everything)
    score = commands.add_parser("score", help="measure a family's results on unseen instances")
    score.add_argument("family", choices=ARENAS)
    score.add_argument("--jobs", type=int, default=1)
    score.add_argument("--curve", type=int, default=40, help="instances for each earlier incumbent")
    score.set_defaults(run=_score)
    workers = commands.add_parser("workers", help="two real workers against one")
    workers.add_argument("--budget", type=float, default=120)
    workers.set_defaults(run=_workers)
    commands.add_parser("simulate", help="32 workers on simulated solves").set_defaults(run=_simulate)
    given = parser.parse_args()
    given.run(given)


if __name__ == "__main__":
    main()
