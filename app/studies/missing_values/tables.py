"""The paper's Table 1, and `auto` against the best of the paper's methods."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_1samp

from app.families.bin_packing.heuristics import HEURISTICS
from app.studies.missing_values.experiment import Instances

# The paper's names for its training sets: AX25 is the available runs with 25% missing.
LETTERS = {"available": "A", "complete": "B", "median": "C"}


def by_training_set(trials: pd.DataFrame, mechanism: str, figure: str, decimals: int) -> pd.DataFrame:
    """In percent, averaged over replications. `auto` needs no treatment, so it has only the A columns."""
    own = trials[trials.mechanism == mechanism]
    names = (own.treatment.map(LETTERS) + "X" + own.percent.astype(str)).where(own.percent > 0, "TX00")
    table = own.pivot_table(figure, "selector", names.rename("set"), sort=False)
    return (100 * table[["TX00", *sorted(set(names) - {"TX00"})]]).round(decimals).reset_index()


def heuristics(test: Instances) -> pd.DataFrame:
    usage = [*test.usage.mean(axis=0), test.usage.max(axis=1).mean()]
    return pd.DataFrame({"heuristic": [*HEURISTICS, "oracle"], "usage": (100 * np.array(usage)).round(2)})


def picked_on_validation(trials: pd.DataFrame) -> pd.DataFrame:
    """For each damaged training set, the classifier and treatment with the best validation usage."""
    rivals = trials[trials.selector != "auto"]
    return rivals.loc[rivals.groupby(["mechanism", "percent", "replication"], sort=False).validation.idxmax()]


def auto_against_the_best(trials: pd.DataFrame) -> pd.DataFrame:
    """Bin usage in percent. The interval is over test instances, each averaged over the replications."""
    auto = trials[trials.selector == "auto"].groupby(["mechanism", "percent"])
    lines = []
    for (mechanism, percent), picked in picked_on_validation(trials).groupby(
        ["mechanism", "percent"], sort=False
    ):
        own, rival = (
            100 * np.mean(list(t.usages), axis=0) for t in (auto.get_group((mechanism, percent)), picked)
        )
        low, high = ttest_1samp(own - rival, 0).confidence_interval()
        lines.append(
            {
                "mechanism": mechanism,
                "missing": percent,
                "auto": own.mean(),
                "best": rival.mean(),
                "difference": (own - rival).mean(),
                "low": low,
                "high": high,
                "picked": ", ".join(picked.selector + " " + picked.treatment.map(LETTERS)),
            }
        )
    return pd.DataFrame(lines).round(2)
