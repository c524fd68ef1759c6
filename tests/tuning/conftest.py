import pytest

from app.tuning.campaign import Campaign, instances_wanted
from app.tuning.search import Brief
from benchmarks.tuning.simulation import FAMILY, Landscape, simulate


class Job:
    """A search run to its end on simulated solves."""

    def __init__(
        self,
        budget,
        landscape=None,
        *,
        count=None,
        workers=1,
        solve=None,
        trials=(),
        search=Campaign,
        **brief,
    ):
        self.landscape = landscape or Landscape(0)
        instances = self.landscape.instances(count or instances_wanted(budget))
        self.brief = Brief(**{"family": FAMILY, "instances": instances, "budget": budget} | brief)
        self.run = simulate(lambda: search(self.brief), solve or self.landscape.solve, workers, trials)
        self.trials = self.run.trials
        self.findings = search(self.brief).findings(self.trials)
        self.spent = sum(trial.outcome.seconds for trial in self.trials)

    def phase(self, *names):
        return [trial for trial in self.trials if trial.phase in names]


@pytest.fixture(scope="session")
def job():
    return Job


@pytest.fixture(scope="session")
def tuned(job):
    return job(250)
