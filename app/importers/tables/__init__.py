"""CSV tables of results: one run in a row, or one column for each algorithm."""

from unicodedata import normalize

from app.domain.errors import InvalidInput
from app.domain.family import Kpi
from app.importers.reading import Hints, Reading, common_limit
from app.importers.tables import grid
from app.importers.tables.cells import Numbers
from app.importers.tables.layout import Layout, arrange, is_known
from app.importers.tables.runs import Runs


def read(text: str, file: str, hints: Hints) -> Reading:
    notes: list[str] = []
    columns = grid.columns(normalize("NFC", text), file, lambda title: is_known(title, hints), notes)
    layout = arrange(columns, hints)
    by_algorithm = not layout.kpis and not {"configuration", "status"} & layout.fields.keys()
    algorithms = layout.rest if by_algorithm else []
    if by_algorithm:
        notes.append(
            f"{file}: read as algorithms: {_titles(algorithms)}. Name any that is a feature with --features."
        )
    elif hints.features is None and layout.take_features():
        notes.append(f"{file}: read as features: {', '.join(layout.features)}.")
    if unused := layout.remarks + ([] if by_algorithm else layout.rest):
        notes.append(f"{file}: left out the columns {_titles(unused)}.")
    if absent := [name for name in hints.features or () if name not in layout.features]:
        named = ", ".join(absent[:5]) + (f" and {len(absent) - 5} more" if absent[5:] else "")
        notes.append(f"{file}: no column for the features {named}, so they are unknown.")
    _check(layout, by_algorithm, file)

    kpi = hints.kpi or _kpi(layout)
    runs = Runs(layout, Numbers(column.cells for column in columns), kpi, hints.cutoff)
    cases = runs.by_algorithm(algorithms) if by_algorithm else runs.by_row()
    if not cases:
        raise InvalidInput("The table holds no run.", file)
    cutoff = hints.cutoff or common_limit(map(runs.limit, cases))
    features = hints.features or tuple(layout.features)
    return Reading(cases, solver=layout.solver, features=features, kpi=Kpi(kpi, cutoff=cutoff), notes=notes)


def _titles(columns: list[grid.Column]) -> str:
    return ", ".join(repr(column.title) for column in columns)


def _check(layout: Layout, by_algorithm: bool, file: str) -> None:
    if not layout.features and not {"instance", "given", "demand", "items"} & layout.fields.keys():
        raise InvalidInput("No column says which instance was run. Title one `instance`.", file)
    if not (by_algorithm or layout.solver or layout.settings or "configuration" in layout.fields):
        raise InvalidInput(
            "No column says what was run. Title one `algorithm` or `configuration`, or give the "
            "--solver whose defaults these are.",
            file,
        )
    if by_algorithm and not all(column.title for column in layout.rest):
        raise InvalidInput("A column has no title. Give it its algorithm's name.", file)


def _kpi(layout: Layout) -> str:
    """A time if there is one, or else the user's own measure."""
    return next((name for name in ("runtime", "work", "cpu", *layout.kpis) if name in layout.kpis), "runtime")
