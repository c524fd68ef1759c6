import numpy as np
import pytest

from app.domain.errors import InvalidInput
from app.domain.family import Kpi
from app.importers.aslib import read_scenario

DESCRIPTION = (
    "performance_measures: [PAR10]\nmaximize: [no]\nperformance_type: [runtime]\nalgorithm_cutoff_time: 100\n"
)
HEAD = "@relation r\n@attribute instance_id string\n@attribute repetition numeric\n"
RUNS = (
    HEAD + "@attribute algorithm string\n@attribute PAR10 numeric\n"
    "@attribute runstatus {ok , timeout , memout , not_applicable , crash , other}\n@data\n"
    "a,1,x,2,ok\na,2,x,4,ok\na,1,'x y',1000,timeout\n"
    "b,1,x,3,memout\nb,1,'x y',?,ok\nc,1,x,?,crash\nc,1,'x y',97,timeout\n"
)
FEATURES = HEAD + "@attribute size numeric\n@attribute depth numeric\n@data\na,1,1,?\na,2,3,?\nb,1,5,6\n"


def write(folder, **changed):
    files = {"description.txt": DESCRIPTION, "algorithm_runs.arff": RUNS, "feature_values.arff": FEATURES}
    for name, text in (files | changed).items():
        if text is not None:
            (folder / name).write_text(text)
    return folder


def test_repetitions_statuses_and_gaps(tmp_path):
    scenario = read_scenario(write(tmp_path))
    assert scenario.kpi == Kpi("runtime", "min", 100)
    assert scenario.algorithms == ("x y", "x")
    np.testing.assert_array_equal(scenario.costs, [[1000, 3], [np.nan, 1000], [1000, 1000]])
    np.testing.assert_array_equal(scenario.features, [[2, np.nan], [5, 6], [np.nan, np.nan]])
    cases = scenario.cases()
    assert [case.status for case in cases] == ["solved", "solved", "timeout", "failed", "failed", "timeout"]
    assert (cases[1].seed, cases[1].kpi, cases[1].given) == (
        2,
        {"runtime": 4},
        {"features": {"size": 2, "depth": None}},
    )


def test_a_quality_to_maximise_counts_even_after_a_timeout(tmp_path):
    quality = DESCRIPTION.replace("[no]", "true").replace("runtime", "solution_quality")
    scenario = read_scenario(write(tmp_path, **{"description.txt": quality}))
    assert scenario.kpi == Kpi("PAR10", "max")
    assert scenario.costs[0].tolist() == [-1000, -3]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("feature_values.arff", None, "needs this file"),
        ("description.txt", "maximize: [no]", "performance_measures"),
        ("description.txt", "just words", "not an ASlib description"),
        ("algorithm_runs.arff", RUNS + "a,1\n", "line 15"),
        ("algorithm_runs.arff", RUNS.replace("PAR10", "time"), "'PAR10'"),
        ("cv.arff", HEAD + "@attribute fold numeric\n@data\na,1,1\nb,1,2\n", "'c'"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, text, cause):
    with pytest.raises(InvalidInput, match=cause) as caught:
        read_scenario(write(tmp_path, **{name: text}))
    assert caught.value.field.endswith(name)


def test_a_public_scenario(shared):
    scenario = read_scenario(shared / "data/aslib/MIP-2016")
    assert (scenario.costs.shape, len(scenario.feature_names)) == ((218, 5), 143)
    assert set(scenario.folds) == set(range(10))
    assert round(scenario.costs.mean(axis=0).min()) == 3008
