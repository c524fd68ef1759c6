import pytest

from app.domain.case import Status
from app.domain.run import Outcome, Trial
from app.tuning.fill import Fill
from app.tuning.search import Brief, Pause
from benchmarks.tuning.simulation import FAMILY

MEMBER, CUTOFF = {"Cuts": 0}, FAMILY.kpi.cutoff


def asked_after(status, kpi, cap):
    earlier = Trial("a", MEMBER, 0, cap, 1, "earlier", outcome=Outcome(status, kpi))
    return Fill(Brief(FAMILY, {"a": {}}, 100, earlier=[earlier], candidates=[MEMBER])).ask([])


@pytest.mark.parametrize(
    ("status", "kpi", "cap"),
    [(Status.TIMEOUT, {"work": 2}, 2), (Status.TIMEOUT, {}, 2), (Status.INTERRUPTED, {"work": 1}, CUTOFF)],
)
def test_a_run_that_was_stopped_early_is_made_again_to_the_cutoff(status, kpi, cap):
    trial = asked_after(status, kpi, cap)
    assert (trial.instance, trial.configuration, trial.cap) == ("a", MEMBER, CUTOFF)


@pytest.mark.parametrize(
    ("status", "kpi"),
    [
        (Status.SOLVED, {"work": 1}),
        (Status.TIMEOUT, {"work": CUTOFF}),
        (Status.TIMEOUT, {}),
        (Status.FAILED, {}),
    ],
)
def test_a_run_whose_cost_is_known_is_not_repeated(status, kpi):
    assert asked_after(status, kpi, CUTOFF) is Pause.DONE
