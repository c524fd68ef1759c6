"""What each column of a table is for."""

import re
from dataclasses import dataclass, field

from app.domain.errors import InvalidInput
from app.domain.family import SolverName
from app.importers.parameter_files import SOLVERS
from app.importers.reading import Hints
from app.importers.tables.cells import MISSING
from app.importers.tables.grid import Column
from app.solvers.parameters import parameters

# The titles that each field and KPI goes by, the best first.
FIELDS = {
    "instance": "instance instanceid instancename model modelname problem file filename modelfile name id",
    "configuration": "configuration config settings parameters params algorithm algo alg solver",
    "status": "status runstatus",
    "seed": "seed repetition",
    "cutoff": "cutoff timelimit",
    "solver_version": "solverversion version",
    **{name: name for name in ("conditions", "machine", "source", "warnings", "key", "given")},
}
LISTS = ("demand", "items")
KPIS = {
    "runtime": "runtime time seconds solvetime solvingtime walltime elapsed duration",
    "work": "work workunits",
    "cpu": "cpu cputime",
    "objective": "objective obj objval objectivevalue",
    "bound": "bound objbound bestbound",
    "gap": "gap",
    "nodes": "nodes nodecount",
}
TITLES = {title for titles in (*FIELDS.values(), *KPIS.values()) for title in titles.split()}
REMARKS = re.compile(r"remarks?|notes?|comments?|description|date|timestamp|runid|logfile(path)?")
UNITS = {
    "s": 1,
    "sec": 1,
    "secs": 1,
    "seconds": 1,
    "ms": 1e-3,
    "min": 60,
    "minutes": 60,
    "h": 3600,
    "%": 0.01,
}
UNIT = re.compile(rf"(.+?)(?:[ _]+|\s*[(\[])({'|'.join(UNITS)})[)\]]?", re.I)
PREFIX = re.compile(r"(feature|kpi|config|param)[.:](.+)", re.I)


def plain(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def unit(title: str) -> tuple[str, float]:
    """A known title without its unit, and what turns that unit into seconds or a fraction."""
    match = UNIT.fullmatch(title)
    return (
        (plain(match[1]), UNITS[match[2].lower()])
        if match and plain(match[1]) in TITLES
        else (plain(title), 1)
    )


def is_known(title: str, hints: Hints) -> bool:
    hinted = (hints.kpi, *(hints.features or ()))
    return (
        unit(title)[0] in TITLES
        or bool(PREFIX.match(title))
        or plain(title) in map(plain, filter(None, hinted))
    )


@dataclass
class Layout:
    solver: SolverName | None
    fields: dict[str, Column] = field(default_factory=dict)
    kpis: dict[str, Column] = field(default_factory=dict)
    settings: dict[str, Column] = field(default_factory=dict)
    features: dict[str, Column] = field(default_factory=dict)
    rest: list[Column] = field(default_factory=list)
    remarks: list[Column] = field(default_factory=list)

    def take(self, titles: str) -> Column | None:
        """The column of `rest` with the first of these titles that any has."""
        for title in titles.split():
            matches = [column for column in self.rest if unit(column.title)[0] == title]
            if matches:
                self.rest = [column for column in self.rest if column is not matches[0]]
                return matches[0]
        return None

    def take_features(self) -> bool:
        """What is left, short of a second column for one field, such as `id` beside `instance`."""
        found = [column for column in self.rest if column.title and unit(column.title)[0] not in TITLES]
        self.features |= {column.title: column for column in found}
        self.rest = [column for column in self.rest if column.title not in self.features]
        return bool(found)


def arrange(columns: list[Column], hints: Hints) -> Layout:
    """Prefixes and the family's own names come first, then the solver's parameters, then the usual titles."""
    titles = [column.title for column in columns if column.title]
    if twice := next((title for title in titles if titles.count(title) > 1), None):
        raise InvalidInput(f"Two columns have the title {twice!r}. Rename or remove one.", columns[0].file)
    layout = Layout(hints.solver)
    features = {plain(name): name for name in hints.features or ()}
    named = {
        "feature": layout.features,
        "kpi": layout.kpis,
        "config": layout.settings,
        "param": layout.settings,
    }
    prefixed = any(column.title.lower().startswith("feature.") for column in columns)
    for column in columns:
        if match := PREFIX.match(column.title):
            named[match[1].lower()][match[2].strip()] = column
        elif plain(column.title) in features and not prefixed:
            exact = column.title in (hints.features or ())
            layout.features[column.title if exact else features[plain(column.title)]] = column
        elif hints.kpi and hints.kpi not in KPIS and plain(column.title) == plain(hints.kpi):
            layout.kpis[hints.kpi] = column
        elif plain(column.title) in LISTS and column.cells[0].startswith("["):
            layout.fields[plain(column.title)] = column
        elif REMARKS.fullmatch(plain(column.title)):
            layout.remarks.append(column)
        else:
            layout.rest.append(column)
    if not layout.solver and not hints.settled:
        layout.solver = _solver(layout)
    if layout.solver:
        _take_parameters(layout, layout.solver)
    for found, known in ((layout.fields, FIELDS), (layout.kpis, KPIS)):
        found |= {name: taken for name, titles in known.items() if (taken := layout.take(titles))}
    while not layout.solver and (label := layout.take(FIELDS["configuration"])):
        layout.settings[plain(label.title)] = label
    if (index := layout.rest[0] if layout.rest else None) and not index.title:
        layout.rest.pop(0)
        if not all(map(str.isdigit, index.cells)):
            layout.fields.setdefault("instance", index)
    return layout


def _take_parameters(layout: Layout, solver: SolverName) -> None:
    table = parameters(solver)
    for column in list(layout.rest):
        title = re.sub(r" \(Parameter\)$", "", column.title).replace(" ", "")
        # Gurobi has parameters called Seed and Cutoff, but a column of that name means ours.
        if table.get(title) and plain(title) not in ("seed", "cutoff", "solver"):
            layout.settings[title] = column
            layout.rest.remove(column)
        elif plain(title) == "solver" and {cell.lower() for cell in column.cells} == {solver}:
            layout.rest.remove(column)


def _solver(layout: Layout) -> SolverName | None:
    """The one whose search settings the table holds, as columns or in the cells of its configurations."""
    names: dict[str, set[str]] = {title: set(column.cells) for title, column in layout.settings.items()}
    for column in layout.rest:
        if plain(column.title) in ("algorithm", "algo", "alg"):
            return None
        described = (
            set(column.cells) if plain(column.title) in FIELDS["configuration"].split() else {column.title}
        )
        for name, value in re.findall(r'(\w+)"? *[=:] *"?([-\w.+]+)', " ".join(described)):
            names.setdefault(name, set()).add(value)
        names.setdefault(re.sub(r" \(Parameter\)$", "", column.title), set(column.cells))
    scores = {solver: sum(_is_setting(solver, *named) for named in names.items()) for solver in SOLVERS}
    best = max(SOLVERS, key=scores.__getitem__)
    return best if scores[best] else None


def _is_setting(solver: SolverName, name: str, values: set[str]) -> bool:
    parameter = parameters(solver).get(name)
    if not parameter or parameter.role != "search":
        return False
    given = {value.replace(",", ".") for value in values if value.lower() not in MISSING}
    for value in given:
        try:
            parameter.parse(value, name)
        except InvalidInput:
            continue
        return True
    return not given
