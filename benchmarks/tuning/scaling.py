"""How a campaign uses more workers."""

from contextlib import ExitStack

from app.tuning.campaign import Campaign, instances_wanted
from app.tuning.search import Brief
from benchmarks.tuning.simulation import FAMILY, Landscape, simulate
from tests.support.postgres import Postgres
from tests.support.processes import Process, run_json
from tests.support.waiting import until


def throughput(budget: float, workers: int) -> float:
    """Solver seconds for each second from submission to the end, with worker processes and PostgreSQL."""
    with Postgres(durable=True) as postgres, ExitStack() as stack:
        database = postgres.new_database()
        started = [stack.enter_context(Process(database, "worker")) for _ in range(workers)]
        until(lambda: all("worker started" in worker.log for worker in started), 60)
        job = run_json(database, "tune", "--family", "assembly-highs", "--budget", budget, "--seed", 0)
    return job["spent"] / (job["finished"] - job["created"])


def simulated(budget: float, workers: int, seed: int) -> tuple[float, float, float, float]:
    """The share of the time that workers solve, the search's share of the budget, spending, and the true gain."""
    landscape = Landscape(seed)
    brief = Brief(FAMILY, landscape.instances(instances_wanted(budget)), budget, seed)
    run = simulate(lambda: Campaign(brief), landscape.solve, workers)
    spent = sum(trial.outcome.seconds for trial in run.trials)
    gain = 1 - landscape.factor(Campaign(brief).findings(run.trials).verified or {})
    return spent / workers / run.wall, run.asking / budget, spent / budget, gain
