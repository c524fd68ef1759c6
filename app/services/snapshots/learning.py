"""What training processes are asked to do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.domain.values import Configuration
from app.selectors import exploration, selector
from app.selectors.contract import Chooser
from app.services.snapshots.view import Lesson
from app.storage.families import FamilyRecord
from app.tuning.space import first_candidates

if TYPE_CHECKING:
    from app.evaluation import Evaluation


def candidates(record: FamilyRecord) -> list[Configuration]:
    """What exploration may try with no evidence: the entered candidates, or else general ones for the solver."""
    family, standing = record.family, record.standing
    if standing.candidates or family.solver is None:
        return standing.candidates
    return [
        general for general in first_candidates(family.solver) if not general.keys() & family.fixed.keys()
    ]


def chooser(name: str, lesson: Lesson) -> Chooser:
    return selector(name)(lesson.evidence(), 0)


def explorer(lesson: Lesson) -> exploration.Explorer:
    catalogue = lesson.table.catalogue
    allowed = (c for c in candidates(lesson.table.record) if catalogue.number(c) not in lesson.excluded)
    return exploration.fit(lesson.evidence(), [catalogue.rank(candidate) for candidate in allowed])


def evaluation(selectors: Sequence[str], lesson: Lesson) -> "Evaluation":
    from app.evaluation import evaluate  # Brings scikit-learn, which the API process can do without.

    return evaluate(lesson.evidence(), selectors)
