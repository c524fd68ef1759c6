"""The figures for one way of choosing. Any comparison is between runs on the same instances."""

import numpy as np
from scipy.special import stdtrit

from app.domain.family import Kpi
from app.domain.gain import Gain
from app.evaluation.outcomes import Outcomes
from app.evaluation.report import Mean, Score
from app.stats.arrays import Bools, Floats
from app.stats.intervals import paired_gain


def score(
    name: str, own: Outcomes, baseline: Outcomes, single: Outcomes, oracle: Outcomes, kpi: Kpi
) -> Score:
    scored, stopped = known(own.cost), known(own.bound)
    unpenalised = mean(own.kpi, kpi)
    return Score(
        name=name,
        held_out=name not in ("oracle", "verified"),
        scored=int(scored.sum()),
        never_run=int((~scored & ~stopped).sum()),
        stopped_early=int(stopped.sum()),
        par=mean(own.cost, kpi),
        mean_kpi=unpenalised.mean if unpenalised else None,
        timeouts=float(np.nansum(own.timeouts)),
        compared=int(known(own.cost, baseline.cost).sum()),
        gain=gain(baseline.cost, own.cost),
        gap_closed=gain(single.cost - oracle.cost, own.cost - oracle.cost),
        worst_slowdown=_worst_slowdown(np.where(stopped, own.bound, own.kpi), baseline.kpi, stopped, kpi),
    )


def known(*figures: Floats) -> Bools:
    return np.isnan(figures).sum(axis=0) == 0


def in_units(costs: Floats, kpi: Kpi) -> Floats:
    return -costs if kpi.direction == "max" else costs


def mean(costs: Floats, kpi: Kpi) -> Mean | None:
    values = in_units(costs[known(costs)], kpi)
    if len(values) < 2:
        return Mean(float(values[0]), None, None) if len(values) else None
    centre = float(values.mean())
    margin = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / len(values) ** 0.5)
    return Mean(centre, centre - margin, centre + margin)


def gain(baseline: Floats, chosen: Floats) -> Gain | None:
    both = known(baseline, chosen)
    return paired_gain(baseline[both], chosen[both])


def _worst_slowdown(own: Floats, baseline: Floats, stopped: Bools, kpi: Kpi) -> float | None:
    """A ratio needs two positive figures, and a lower bound counts only where it shows a slowdown."""
    over, under = (-baseline, -own) if kpi.direction == "max" else (own, baseline)
    usable = (over > 0) & (under > 0) & (~stopped | (over > under))
    return float((over[usable] / under[usable]).max()) if usable.any() else None
