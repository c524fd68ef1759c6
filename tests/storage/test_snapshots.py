"""A snapshot that follows a family case by case equals one built afresh."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from app.domain.case import Case, Status
from app.domain.family import Family, Kpi
from app.selectors import nearest
from app.services import cases, families, recommendations
from app.services.base import Base
from app.services.snapshots import neighbours


def random_case(rng, instances):
    instance = int(rng.integers(instances))
    features = {"x": float(np.sin(instance)), "y": None if instance % 7 == 0 else float(np.cos(instance * 3))}
    status = rng.choice([Status.SOLVED] * 4 + list(Status))
    kpi = {"runtime": float(rng.uniform(1, 12))}
    version = str(rng.integers(1, 3))
    return "f", Case(
        {"n": int(rng.integers(5))}, Status(status), kpi, {"features": features}, solver_version=version
    )


def choices(base, points):
    query = recommendations.Query(
        "f", [{"features": {"x": x, "y": y}} for x, y in points.tolist()], "nearest"
    )
    return [answer.configuration for answer in recommendations.recommend(base, query)]


def test_nearest_kept_current_is_nearest_fitted_afresh(database):
    rng = np.random.default_rng(0)
    with Base(database, serving=False) as base:
        families.create(base, Family("f", features=("x", "y"), kpi=Kpi(cutoff=10)))
        for _ in range(25):
            cases.add(base, [random_case(rng, 40) for _ in range(rng.integers(1, 20))], True)
            points, view = rng.uniform(-1, 1, (20, 2)), base.snapshot("f").view
            fitted = nearest.fit(view.lesson.evidence()).choose(points)
            assert choices(base, points) == [
                view.table.catalogue.ranked(choice.configuration) for choice in fitted
            ]


def test_a_large_index_finds_the_instances_added_since_it_was_built(sqlite):
    rng = np.random.default_rng(0)
    with Base(sqlite, serving=False) as base:
        families.create(base, Family("f", features=("x", "y")))
        cases.add(base, [random_case(rng, 10**6) for _ in range(3 * neighbours.REBUILD_AFTER)], True)
        base.snapshot("f")
        cases.add(
            base,
            [("f", Case({"n": 99}, Status.SOLVED, {"runtime": 1}, {"features": {"x": 0.1, "y": 0.2}}))],
            True,
        )
        assert base.snapshot("f").view.neighbours.index.added == 1
        assert choices(base, np.array([[0.1, 0.2], [0.9, 0.9]]))[0] == {"n": 99}


def test_concurrent_writers_lose_nothing_and_double_nothing(database):
    with Base(database, serving=False) as base:
        families.create(base, Family("f", features=("x", "y")))
        base.snapshot("f")
        told = [random_case(np.random.default_rng(seed), 30) for seed in range(120)]
        for number, (_, case) in enumerate(told):
            case.key = str(number)
        with ThreadPoolExecutor(6) as writers:
            receipts = list(
                writers.map(lambda start: cases.add(base, told[start : start + 8], True), range(0, 120, 4))
            )
        table = base.snapshot("f").view.table
        assert sum(receipt.stored for receipt in receipts) == table.record.cases == len(table.cases) == 120
        assert sorted(table.cases["value"]) == sorted(case.kpi["runtime"] for _, case in told)
