"""Reads a model with HiGHS, whole or not at all."""

import re
from pathlib import Path
from typing import Any

import highspy
import numpy as np

from app.solvers import constructs
from app.solvers.request import SolverError


class Unsupported(SolverError):
    """The file is a model, but has something that HiGHS does not take."""

    @classmethod
    def naming(cls, found: list[str]) -> "Unsupported":
        return cls(f"HiGHS cannot handle this model, which has {'; '.join(found)}. Use Gurobi for it.")


def read(path: str) -> highspy.Highs:
    """The model in a silent solver. Raises `Unsupported`, or `SolverError` if the file is faulty."""
    file = Path(path)
    if file.suffix == ".mps" and (found := constructs.in_mps(file.read_bytes())):
        raise Unsupported.naming(found)
    highs = highspy.Highs()
    complaints: list[str] = []

    def listen(event: Any) -> None:
        if event.message.startswith(("ERROR", "WARNING")):
            complaints.append(_one_line(event.message, path))

    highs.setOptionValue("log_to_console", False)
    highs.cbLogging.subscribe(listen)
    status = highs.readModel(path)
    highs.cbLogging.unsubscribe(listen)
    highs.setOptionValue("output_flag", False)
    if status == highspy.HighsStatus.kError:
        if file.suffix == ".lp" and (found := constructs.in_lp(file.read_bytes())):
            raise Unsupported.naming(found)
        if any("|value|" in text and "above" in text for text in complaints):
            raise Unsupported.naming(["coefficients of 1e15 or more"])
        raise SolverError(f"HiGHS cannot read the model as {file.suffix}: {'; '.join(complaints[:3])}")
    # Coefficients below the solver's tolerance are zero to any solver, and are no loss.
    if lost := [text for text in complaints if "ignored" in text and "|value|" not in text]:
        raise SolverError(f"Part of the model would be lost: {lost[0]}. Correct the file.")
    if not highs.getNumCol():
        raise SolverError(f"Read as {file.suffix}, the file has no variables.")
    return highs


def _one_line(message: str, path: str) -> str:
    first = message.split(":", 1)[-1].strip().splitlines()[0].replace(path, "the file")[:200]
    place = re.search(r"--> .*:(\d+):\d+", message)
    return f"{first} (line {place[1]})" if place else first


def require_solvable(highs: highspy.Highs) -> None:
    """HiGHS reads any quadratic objective. It fails with integers, and calls a saddle point optimal."""
    if not highs.getHessianNumNz():
        return
    model = highs.getModel()
    if any(kind != highspy.HighsVarType.kContinuous for kind in model.lp_.integrality_):
        raise Unsupported.naming(["a quadratic objective together with integer variables"])
    if not _convex(model.hessian_, int(model.lp_.sense_)):
        raise Unsupported.naming(["a quadratic objective that is not convex"])


def _convex(hessian: highspy.HighsHessian, sense: int) -> bool:
    """A symmetric matrix is positive definite if elimination on its diagonal meets only positive pivots."""
    from scipy import sparse  # Slow to import, and only a quadratic model needs it.

    size = hessian.dim_
    values = sense * np.array(hessian.value_) / np.abs(hessian.value_).max()
    lower = sparse.csc_array((values, hessian.index_, hessian.start_), shape=(size, size))
    matrix = lower + sparse.tril(lower, -1).T + 1e-9 * sparse.eye_array(size)
    try:
        factors = sparse.linalg.splu(
            matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )
    except RuntimeError:
        return False
    return bool((factors.U.diagonal() > 0).all())
