import json

import numpy as np
import pandas as pd
import pytest

from app.domain.errors import InvalidInput
from app.studies import missing_values
from app.studies.missing_values import experiment, tables
from app.studies.missing_values.evolution import evolve, usages
from app.studies.missing_values.mechanisms import deleted


@pytest.mark.parametrize("target", range(4))
def test_the_target_is_strictly_best_on_evolved_instances(target):
    items = evolve(target, 5, 3, np.random.default_rng(0))
    usage = usages(items)
    assert items.shape == (5, 100)
    assert 1 <= items.min() <= items.max() <= 64
    assert ((usage[:, [target]] > usage).sum(axis=1) == 3).all()


@pytest.mark.parametrize(
    ("mechanism", "by_length", "by_usage"), [("MCAR", 0, 0), ("MAR", 0.55, 0), ("MNAR", 0, -0.55)]
)
def test_runs_go_missing_for_the_mechanisms_cause_alone(mechanism, by_length, by_usage):
    rng = np.random.default_rng(0)
    usage, length = rng.random((1000, 4)), rng.random(1000)
    missing = np.isnan(deleted(usage, length, mechanism, 50, rng)).ravel()
    assert missing.mean() == 0.5
    correlations = np.corrcoef([missing, length.repeat(4), usage.ravel()])[0, 1:]
    assert correlations == pytest.approx([by_length, by_usage], abs=0.06)


def test_autos_rival_is_picked_on_validation_data_not_on_the_test_set():
    columns = ["selector", "validation", "usages"]
    lines = [("knn", 0.9, [0.5, 0.6]), ("tree", 0.8, [0.9, 0.9]), ("auto", 1.0, [0.6, 0.8])]
    trials = pd.DataFrame(lines, columns=columns).assign(
        mechanism="MCAR", percent=50, replication=0, treatment="median"
    )
    found = tables.auto_against_the_best(trials).iloc[0]
    assert (found.picked, found.best, found.difference) == ("knn C", 55, 15)


def test_an_interrupted_study_resumes_and_writes_its_tables_and_plots(tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if stage == "Training selectors" and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        missing_values.run(tmp_path, "tiny", progress=interrupt)
    monkeypatch.setattr(experiment, "evolve", lambda *_: pytest.fail("evolved again"))
    monkeypatch.setattr(experiment, "selector", lambda *_: pytest.fail("trained again"))
    result = missing_values.run(tmp_path, "tiny")

    assert json.loads((tmp_path / "result.json").read_text()) == result
    accuracy = pd.read_csv(tmp_path / "accuracy-mcar.csv", index_col="selector")
    assert (list(accuracy.index), list(accuracy)) == (
        ["knn", "tree", "auto"],
        ["TX00", "AX50", "BX50", "CX50"],
    )
    *heuristics, oracle = (line["usage"] for line in result["tables"]["Bin usage of the heuristics"])
    assert oracle > max(heuristics)
    assert (tmp_path / "usage-50-missing.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("out", "preset", "seed", "field"),
    [("new", "papr", 0, "preset"), ("new", "tiny", -1, "seed"), ("file/new", "tiny", 0, "out")],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, out, preset, seed, field):
    (tmp_path / "file").touch()
    with pytest.raises(InvalidInput) as error:
        missing_values.run(tmp_path / out, preset, seed)
    assert error.value.field == field
    assert not (tmp_path / "new").exists()
