"""Three ways for runs to go missing."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from app.stats.arrays import Floats

MECHANISMS = {
    "MCAR": "Missing by chance alone (MCAR)",
    "MAR": "Missing where items are long (MAR)",
    "MNAR": "Missing where usage is low (MNAR)",
}


def deleted(usage: Floats, length: Floats, mechanism: str, percent: int, rng: np.random.Generator) -> Floats:
    """The table without this share of its runs. Under MAR and MNAR, the cause and chance weigh equally."""
    cause = {
        "MCAR": np.zeros_like(usage),
        "MAR": np.broadcast_to(length[:, None], usage.shape),
        "MNAR": -usage,
    }
    risk = ndtri(rankdata(cause[mechanism]) / (usage.size + 1)) + rng.normal(size=usage.size)
    table = usage.copy()
    table.flat[np.argsort(-risk)[: round(usage.size * percent / 100)]] = np.nan
    return table
