"""A model's features through Gurobi, for files that HiGHS cannot read. This takes a licence seat."""

from typing import Any

import numpy as np
from gurobipy import GRB

from app.solvers.gurobi import opened
from app.solvers.request import Request, SolverError
from app.solvers.structure import Structure


def describe(request: Request) -> dict[str, Any]:
    with opened(request) as model:
        if not model.NumVars:
            raise SolverError("The file has no variables.")
        matrix = model.getA().tocsc()
        columns, rows = model.getVars(), model.getConstrs()

        def of(items: list[Any], attribute: str) -> Any:
            return np.array(model.getAttr(attribute, items))

        kinds = of(columns, "VType")
        structure = Structure(
            values=matrix.data,
            value_rows=matrix.indices,
            column_lengths=np.diff(matrix.indptr),
            rhs=of(rows, "RHS"),
            equality=np.isin(of(rows, "Sense"), [GRB.EQUAL]),
            objective=of(columns, "Obj"),
            lower=of(columns, "LB"),
            upper=of(columns, "UB"),
            integer=np.isin(kinds, [GRB.BINARY, GRB.INTEGER, GRB.SEMIINT]),
            extras={
                "maximise": model.ModelSense == GRB.MAXIMIZE,
                "semi_continuous": np.isin(kinds, [GRB.SEMICONT, GRB.SEMIINT]).sum(),
                "quadratic_terms": model.NumQNZs,
                "quadratic_constraints": model.NumQConstrs,
                "sos_constraints": model.NumSOS,
                "general_constraints": model.NumGenConstrs + getattr(model, "NumNLConstrs", 0),
                "lazy_constraints": int(np.count_nonzero(of(rows, "Lazy"))),
                "extra_objectives": max(model.NumObj - 1, 0),
            },
        )
    return {"features": structure.features()}
