"""The features of a model file, computed in a child process under limits of time and memory."""

from app.domain.errors import InvalidInput
from app.domain.family import SolverName
from app.domain.model import ModelFile
from app.domain.values import Features
from app.solvers.process import Crashed, SolverProcess
from app.solvers.request import LicenceBusy, Request, SolverError
from app.solvers.structure import FEATURES

__all__ = ["FEATURES", "NeedsGurobi", "describe"]

SECONDS, SECONDS_PER_MB = 30, 1


class NeedsGurobi(SolverError):
    """The file is a model that HiGHS cannot read. The message names what it has."""


def describe(process: SolverProcess, model: ModelFile, solver: SolverName = "highs") -> Features:
    """Raises `NeedsGurobi` (HiGHS only), `LicenceBusy` (Gurobi only), or `InvalidInput` for a faulty file.

    The memory limit is the process's own.
    """
    seconds = SECONDS + SECONDS_PER_MB * len(model.content) / 2**20
    try:
        reply = process.call(
            f"app.solvers.{solver}_structure:describe", Request(process.place(model)), seconds
        )
    except LicenceBusy:
        raise
    except SolverError as error:
        raise InvalidInput(error.message, "model") from None
    except Crashed as crash:
        raise InvalidInput(f"The model could not be read. {crash}", "model") from None
    if "unsupported" in reply:
        raise NeedsGurobi(reply["unsupported"], "model")
    return reply["features"]
