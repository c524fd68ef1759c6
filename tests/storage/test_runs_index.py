from types import SimpleNamespace

import numpy as np

from app.services.snapshots import runs
from app.services.snapshots.table import CASE


def test_it_finds_what_a_scan_finds_as_the_table_grows(monkeypatch):
    monkeypatch.setattr(runs, "MOST_SCANNED", 30)
    rng, cases = np.random.default_rng(0), np.zeros(400, CASE)
    cases["instance"], cases["value"] = rng.integers(1 + np.arange(400) // 4), np.arange(400)
    index, sizes = None, set()
    for end in range(0, 400, 7):
        table = SimpleNamespace(cases=cases[:end], values=range(1 + end // 4))
        index, new = runs.Runs.of(table, index), table.cases[-7:]
        scanned = table.cases[np.isin(table.cases["instance"], new["instance"])]
        assert index.with_instances_of(table, new).tolist() == scanned.tolist()
        sizes.add(index.indexed.nnz)
    assert len(sizes) == 12
