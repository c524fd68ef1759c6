"""Several files read as one import."""

from collections.abc import Sequence
from dataclasses import replace

from app.domain.errors import InvalidInput
from app.importers.reading import Reading, common_limit


def joined(readings: Sequence[Reading]) -> Reading:
    """Everything that the files hold, with what a family needs to hold it all."""
    solvers = {reading.solver for reading in readings}
    if len(solvers) > 1:
        raise InvalidInput(
            "These files are for different solvers. Import each solver's into a family of its own."
        )
    kpis = [reading.kpi for reading in readings if reading.kpi and reading.cases]
    if len({(kpi.name, kpi.direction) for kpi in kpis}) > 1:
        raise InvalidInput(
            f"These files measure {' and '.join(sorted({kpi.name for kpi in kpis}))}. Choose one.", "--kpi"
        )
    return Reading(
        cases=[case for reading in readings for case in reading.cases],
        candidates=[candidate for reading in readings for candidate in reading.candidates],
        solver=solvers.pop(),
        features=tuple(dict.fromkeys(name for reading in readings for name in reading.features)),
        kpi=replace(kpis[0], cutoff=common_limit(kpi.cutoff for kpi in kpis)) if kpis else None,
        tunings=[tuning for reading in readings for tuning in reading.tunings],
        notes=[note for reading in readings for note in reading.notes],
    )
