"""A model's features through HiGHS, which needs no licence."""

from typing import Any

import highspy
import numpy as np
from highspy import HighsVarType as Kind

from app.solvers.highs_reader import Unsupported, read
from app.solvers.request import Request
from app.solvers.structure import INFINITE, Structure


def describe(request: Request) -> dict[str, Any]:
    """Either `features`, or `unsupported` with the reason."""
    try:
        highs = read(request.path)
    except Unsupported as error:
        return {"unsupported": error.message}
    lp = highs.getLp()
    _, starts, rows, values = highs.getColsEntries(lp.num_col_, np.arange(lp.num_col_, dtype=np.int32))
    nonzeros = highs.getNumNz()
    lower, upper = np.array(lp.row_lower_), np.array(lp.row_upper_)
    kinds = np.array([int(kind) for kind in lp.integrality_] or [0] * lp.num_col_)
    quadratic = np.count_nonzero(highs.getModel().hessian_.value_) if highs.getHessianNumNz() else 0
    structure = Structure(
        values=values[:nonzeros],
        value_rows=rows[:nonzeros],
        column_lengths=np.diff(starts, append=nonzeros),
        rhs=np.where(upper < INFINITE, upper, lower),
        equality=lower == upper,
        objective=np.array(lp.col_cost_),
        lower=np.array(lp.col_lower_),
        upper=np.array(lp.col_upper_),
        integer=np.isin(kinds, [int(Kind.kInteger), int(Kind.kSemiInteger)]),
        extras={
            "maximise": lp.sense_ == highspy.ObjSense.kMaximize,
            "semi_continuous": np.isin(kinds, [int(Kind.kSemiContinuous), int(Kind.kSemiInteger)]).sum(),
            "quadratic_terms": int(quadratic),
        },
    )
    return {"features": structure.features()}
