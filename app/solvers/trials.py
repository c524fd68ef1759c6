"""Runs one trial of a family in a solving process."""

import math
import time
from collections.abc import Callable

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from app.domain.case import Status
from app.domain.family import Family
from app.domain.model import ModelFile
from app.domain.run import Outcome, Trial
from app.solvers.parameters import parameters
from app.solvers.process import WATCH_SECONDS, Crashed, SolverProcess, Stopped
from app.solvers.request import LicenceBusy, Request

# A solver is hung once it has taken this many times its limit, plus this long to start and read the model.
HUNG_TIMES, HUNG_SECONDS = 5, 30


def run_trial(
    process: SolverProcess,
    family: Family,
    model: ModelFile,
    trial: Trial,
    *,
    values: bool = False,
    stop: Callable[[], bool] = lambda: False,
    licence_wait: float = 600,
) -> Outcome:
    """The trial's outcome, which is `failed` after a crash.

    Raises `SolverError` if no configuration could solve the model, and `Stopped` if `stop` came true.
    """
    assert family.solver
    table = parameters(family.solver)
    limits = {}
    if trial.seconds < math.inf:
        limits["runtime" if trial.tuner or family.fixed.get(table.threads) != 1 else "cpu"] = trial.seconds
    if trial.cap is not None and family.kpi.name in table.limits:
        limits[family.kpi.name] = min(trial.cap, limits.get(family.kpi.name, math.inf))
    # The last gate: whatever was stored, only search settings and the family's own reach a solver.
    search = table.of_role(table.spell(trial.configuration, "configuration"), "search")
    settings = {**search, **table.spell(family.fixed, "fixed"), table.seed: trial.seed}
    request = Request(process.place(model), settings, limits, values)
    function = f"app.solvers.{family.solver}:{'tune' if trial.tuner else 'solve'}"
    seconds = min((limit for name, limit in limits.items() if name != "work"), default=math.inf)
    patience = HUNG_TIMES * seconds + HUNG_SECONDS + len(model.content) / 2**20

    def pause(length: float) -> None:
        for _ in range(math.ceil(length / WATCH_SECONDS)):
            if stop():
                raise Stopped
            time.sleep(WATCH_SECONDS)

    retrying = Retrying(
        retry=retry_if_exception_type(LicenceBusy),
        wait=wait_exponential(max=60),
        stop=stop_after_delay(licence_wait),
        sleep=pause,
        reraise=True,
    )
    start = time.monotonic()
    try:
        result = retrying(process.call, function, request, patience, stop)
    except Crashed as crash:
        return Outcome(Status.FAILED, seconds=min(time.monotonic() - start, seconds), warnings=[str(crash)])
    return Outcome(**{**result, "status": Status(result["status"])})
