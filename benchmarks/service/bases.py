"""Synthetic case bases of the assembly family: ten runs of each instance, from thirty configurations."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.schemas.cases import CaseIn
from app.services import cases
from app.services.base import Base

RUNS = Path(__file__).parents[1] / "runs" / "service"
CONFIGURATIONS = [
    {},
    *({"Cuts": cuts, "CutPasses": passes} for cuts, passes in product(range(3), range(10))),
][:30]


def synthetic(seed: int) -> Iterator[dict]:
    """Each configuration has a demand that it suits best. The KPIs are made up."""
    centres = np.random.default_rng(0).uniform(84, 140, (len(CONFIGURATIONS), 3))
    rng = np.random.default_rng(seed)
    while True:
        demand = rng.integers(84, 141, 3)
        tried = [0, *(1 + rng.permutation(len(CONFIGURATIONS) - 1)[:9]).tolist()]
        work = (0.5 + np.linalg.norm(centres[tried] - demand, axis=1) / 30) * rng.lognormal(0, 0.3, 10)
        for number, value in zip(tried, work.tolist(), strict=True):
            kpi = {"work": value, "runtime": 1.2 * value}
            yield {
                "demand": demand.tolist(),
                "configuration": CONFIGURATIONS[number],
                "status": "solved",
                "kpi": kpi,
            }


@contextmanager
def copy_of(size: int) -> Iterator[str]:
    """The URL of a fresh copy of a SQLite base of this many cases, which is built once."""
    kept = RUNS / f"{size}.db"
    with TemporaryDirectory() as folder:
        path = Path(folder) / "base.db"
        if kept.exists():
            shutil.copy(kept, path)
        else:
            with Base(f"sqlite:///{path}", serving=False) as base:
                told = (("assembly", CaseIn(**case).case()) for case in islice(synthetic(1), size))
                while batch := list(islice(told, 20_000)):
                    cases.add(base, batch, True)
            RUNS.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, kept)
        yield f"sqlite:///{path}"
