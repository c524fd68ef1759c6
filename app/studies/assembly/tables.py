"""The paper's Tables 1 to 4, and the figures behind its plots of robustness and portfolios."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from app.stats.normality import interval
from app.studies.assembly.experiment import METRICS, CaseBase

CELL = ["method", "budget", "size"]


def case_bases(bases: list[CaseBase]) -> pd.DataFrame:
    """Table 1. `best` is each instance's best case, picked and measured on the same runs."""
    lines = []
    for base in bases:
        instances = range(len(base.tuned))
        default = base.measured(instances, [base.default] * len(instances), held_out=False)
        cases = (base.measured([i] * len(own), own, held_out=False) for i, own in enumerate(base.tuned))
        best = np.array([own[own[:, 0].argmin()] for own in cases])
        lines += [
            {
                "budget": base.budget,
                "pairs": sum(map(len, base.tuned)),
                "configurations": len(base.configurations),
                "using": name,
                **dict(zip(METRICS.values(), figures.mean(axis=0), strict=True)),
                "instances never capped": int((figures[:, -1] == 0).sum()),
            }
            for name, figures in (("default", default), ("best", best))
        ]
    return pd.DataFrame(lines).round(3)


def with_reductions(lines: pd.DataFrame) -> pd.DataFrame:
    """The paper's equations 1 and 2, for each replication. There is no percentage of nothing."""
    lines = lines.copy()
    for metric, name in METRICS.items():
        default = lines[f"default {metric}"]
        lines[name] = default - lines[metric]
        lines[f"{name} (%)"] = 100 * lines[name] / default.where(default > 0)
    return lines


def reductions(lines: pd.DataFrame) -> pd.DataFrame:
    """Table 2: what each method saves over the default."""
    figures = [name + unit for name in METRICS.values() for unit in ("", " (%)")]
    return pd.DataFrame(
        dict(zip(CELL, cell, strict=True)) | {"reduction in": figure} | _estimate(own[figure])
        for cell, own in lines.groupby(CELL)
        for figure in figures
    )


def effects(lines: pd.DataFrame) -> pd.DataFrame:
    """Tables 3 and 4: the percentage points that more instances, or more tuning, add to a reduction."""
    return pd.DataFrame(
        {"method": method, "change": change, "reduction in": name} | _estimate(points)
        for method, own in lines.groupby("method")
        for name in METRICS.values()
        for change, points in _changes(own.pivot(index="replication", columns=CELL[1:], values=f"{name} (%)"))
    )


def robustness(lines: pd.DataFrame) -> pd.DataFrame:
    """The coefficient of variation of the PAR-10 reduction, over replications."""
    reduction = lines.groupby(CELL)["PAR-10"]
    variation = reduction.std() / reduction.mean().abs().replace(0, np.nan)
    return variation.rename("coefficient of variation").round(3).reset_index()


def portfolios(lines: pd.DataFrame) -> pd.DataFrame:
    """Size, and stability as the number of different portfolios among the replications."""
    built = lines[lines.method == "hydra"].groupby(CELL[1:]).portfolio
    return built.agg(members=lambda own: own.map(len).mean(), different="nunique").reset_index()


def _changes(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Differences within each replication. Those between budgets are averaged over the sizes."""
    budgets, sizes = (sorted(level) for level in table.columns.levels)
    for budget in budgets:
        change = f"{sizes[0]} to {sizes[-1]} instances at {budget:g} s"
        yield change, table[budget, sizes[-1]] - table[budget, sizes[0]]
    for low, high in combinations(budgets, 2):
        yield f"{low:g} to {high:g} s of tuning", (table[high] - table[low]).mean(axis=1)


def _estimate(replicated: pd.Series) -> dict[str, Any]:
    sample = replicated.dropna().to_numpy()
    if len(sample) < 2:
        return dict.fromkeys(("mean", "low", "high", "interval", "significant"))
    found = interval(sample)
    ends = {"mean": round(found.mean, 3), "low": round(found.low, 3), "high": round(found.high, 3)}
    return ends | {"interval": found.method, "significant": found.significant}
