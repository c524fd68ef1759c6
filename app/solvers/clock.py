"""Times a solve, in wall and CPU seconds."""

import math
import time
from collections.abc import Mapping
from typing import ClassVar

MOST_SLOWDOWN, SHORTEST_SAMPLE = 8.0, 0.05


class Clock:
    # Solvers limit wall time only. On a busy machine that would stop a run short of its CPU limit, so the
    # wall limit is stretched by how slowly this process's last run went.
    _slowdown: ClassVar[float] = 1.0

    def __init__(self) -> None:
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    @classmethod
    def wall_limit(cls, limits: Mapping[str, float]) -> float:
        return min(limits.get("runtime", math.inf), limits.get("cpu", math.inf) * cls._slowdown)

    def cpu(self) -> float:
        return time.process_time() - self._cpu

    def stop(self) -> tuple[float, float]:
        wall, cpu = time.perf_counter() - self._wall, self.cpu()
        if cpu > SHORTEST_SAMPLE:
            Clock._slowdown = min(max(wall / cpu, 1.0), MOST_SLOWDOWN)
        return wall, cpu
