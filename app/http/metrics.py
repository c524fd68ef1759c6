"""Prometheus metrics. With several API processes, each writes to files that any of them can sum."""

import os
from collections.abc import Iterator
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from app.domain.errors import Unavailable
from app.services import operations
from app.services.base import Base

_REQUESTS = Counter("tunebase_requests", "HTTP requests answered.", ["method", "route", "status"])
_SECONDS = Histogram(
    "tunebase_request_seconds",
    "Time to answer an HTTP request.",
    ["route"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5, 30),
)


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route, status), _SECONDS.labels(route)


def observe(method: str, route: str | None, status: int, seconds: float) -> None:
    """Requests that matched no route share one series, so that callers cannot invent labels."""
    requests, durations = _series(method, route, status) if route else _series("other", "other", status)
    requests.inc()
    durations.observe(seconds)


class _Stored(Collector):
    """What the database holds, which is the same from every process."""

    def __init__(self, base: Base) -> None:
        self._base = base

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            census = operations.census(self._base)
        except Unavailable:
            census = None
        yield GaugeMetricFamily("tunebase_database_up", "Whether the database answers.", census is not None)
        if census:
            yield GaugeMetricFamily("tunebase_workers", "Workers alive.", census.workers)
            for name, label, counts in (("cases", "family", census.cases), ("jobs", "status", census.jobs)):
                gauge = GaugeMetricFamily(f"tunebase_{name}", f"Stored {name}.", labels=[label])
                for value, count in counts.items():
                    gauge.add_metric([value], count)
                yield gauge


def exposition(base: Base) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    registry.register(_Stored(base))
    return generate_latest(registry)
