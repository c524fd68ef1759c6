"""ASlib scenarios: a folder of algorithm runs, instance features and folds."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import yaml

from app.domain.case import Case, Status
from app.domain.errors import InvalidInput
from app.domain.family import Family, Kpi
from app.domain.values import Features, canonical
from app.selectors.evidence import Evidence
from app.stats.arrays import Bools, Floats, Ints
from app.stats.costs import penalised
from app.stats.splits import instance_folds

FOLDS = 10


@dataclass(frozen=True)
class Scenario:
    name: str
    kpi: Kpi
    algorithms: tuple[str, ...]
    """In the order of their canonical configurations, as a family numbers them."""
    feature_names: tuple[str, ...]

    # One entry for each instance.
    instances: tuple[str, ...]
    features: Floats
    folds: Ints
    """From 0. A scenario that has none of its own gets ten."""

    # One entry for each run.
    row: Ints
    algorithm: Ints
    repetition: Ints
    value: Floats
    """The KPI: the cutoff for a timeout, and NaN for a failure."""
    capped: Bools

    @cached_property
    def evidence(self) -> Evidence:
        """Every run, with one row for each instance and no default."""
        finished = ~self.capped & ~np.isnan(self.value)
        cost, censored, penalty = penalised(self.kpi, self.value, finished, self.capped)
        return Evidence(
            kpi=self.kpi,
            configurations=len(self.algorithms),
            default=None,
            features=self.features,
            instance=np.arange(len(self.instances)),
            context=np.zeros(len(self.instances), np.intp),
            row=self.row,
            configuration=self.algorithm,
            cost=cost,
            censored=censored,
            penalised=penalty,
            weight=np.ones(len(cost)),
            categorical=np.zeros(len(self.feature_names), bool),
        )

    @cached_property
    def costs(self) -> Floats:
        """PAR-10 (or the KPI, negated if it is maximised) by instance and algorithm; NaN where not run."""
        cells = self.evidence.cells
        table = np.full((len(self.instances), len(self.algorithms)), np.nan)
        table[cells.row, cells.configuration] = cells.cost
        return table

    def family(self, name: str) -> Family:
        return Family(name, features=self.feature_names, kpi=self.kpi)

    def named_features(self, row: int) -> Features:
        values = (None if np.isnan(value) else value for value in self.features[row].tolist())
        return dict(zip(self.feature_names, values, strict=True))

    def cases(self) -> list[Case]:
        """One for each run, in order. The repetition stands as the seed."""
        given = [{"features": self.named_features(row)} for row in range(len(self.instances))]
        runs = (self.row, self.algorithm, self.repetition, self.value, self.capped)
        return [
            Case(
                configuration={"algorithm": self.algorithms[algorithm]},
                status=Status.TIMEOUT if capped else Status.FAILED if np.isnan(value) else Status.SOLVED,
                kpi={} if np.isnan(value) else {self.kpi.name: value},
                given=given[row],
                instance=self.instances[row],
                seed=repetition,
                cutoff=self.kpi.cutoff,
            )
            for row, algorithm, repetition, value, capped in zip(*(run.tolist() for run in runs), strict=True)
        ]


def read_scenario(folder: Path) -> Scenario:
    """The scenario, judged by the first of its performance measures."""
    measure, kpi = _description(folder / "description.txt")
    runs = _runs(folder / "algorithm_runs.arff", measure, timed=kpi.name == "runtime", cutoff=kpi.cutoff)
    instances = sorted(set(runs["instance_id"]))
    algorithms = sorted(set(runs["algorithm"]), key=lambda name: canonical({"algorithm": name}))
    table = _features(folder / "feature_values.arff").reindex(instances)
    features = np.ascontiguousarray(table.to_numpy(float))
    return Scenario(
        name=folder.resolve().name,
        kpi=kpi,
        algorithms=tuple(algorithms),
        feature_names=tuple(table.columns),
        instances=tuple(instances),
        features=features,
        folds=_folds(folder / "cv.arff", instances, features),
        row=pd.Index(instances).get_indexer(runs["instance_id"]),
        algorithm=pd.Index(algorithms).get_indexer(runs["algorithm"]),
        repetition=runs["repetition"].to_numpy(np.intp),
        value=runs["value"].to_numpy(float),
        capped=runs["capped"].to_numpy(bool),
    )


def _description(path: Path) -> tuple[str, Kpi]:
    try:
        description = yaml.safe_load(_text(path))
        measure, maximise, kind = (
            np.ravel(description[key])[0].item()
            for key in ("performance_measures", "maximize", "performance_type")
        )
        direction = "max" if str(maximise).lower() in ("true", "yes") else "min"
        if kind != "runtime" or direction == "max":
            return measure, Kpi(measure, "max" if direction == "max" else "min")
        cutoff = description.get("algorithm_cutoff_time")
        return measure, Kpi(cutoff=None if cutoff in (None, "?", 0) else float(cutoff))
    except KeyError as error:
        raise InvalidInput(f"Add the entry {error}, which ASlib requires.", str(path)) from None
    except (yaml.YAMLError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise InvalidInput(f"This is not an ASlib description: {error}", str(path)) from None


def _runs(path: Path, measure: str, timed: bool, cutoff: float | None) -> pd.DataFrame:
    """A run that is `ok` but has no value was not made. A quality counts even if time ran out."""
    runs = _table(path, "instance_id", "repetition", "algorithm", measure, "runstatus")
    value = _numbers(runs[measure], path)
    status = runs["runstatus"].str.strip().str.lower()
    ok, timeout = status == "ok", status == "timeout"
    capped = timeout & timed
    runs = runs.assign(
        repetition=_numbers(runs["repetition"], path).fillna(1),
        value=value.where(ok | timeout).mask(capped & (cutoff is not None), cutoff or np.nan),
        capped=capped,
    )[value.notna() | (~ok & status.notna())]
    if runs.empty:
        raise InvalidInput("The scenario has no runs.", str(path))
    return runs


def _features(path: Path) -> pd.DataFrame:
    """By instance, averaged over repetitions."""
    table = _table(path, "instance_id", "repetition").set_index("instance_id").drop(columns="repetition")
    return table.apply(_numbers, path=path).groupby(level=0).mean()


def _folds(path: Path, instances: list[str], features: Floats) -> Ints:
    """The first repetition's."""
    if not path.exists():
        return instance_folds(np.arange(len(instances)), features, FOLDS, seed=0)
    table = _table(path, "instance_id", "repetition", "fold").sort_values("repetition", kind="stable")
    fold = table.groupby("instance_id")["fold"].first().reindex(instances)
    if fold.isna().any():
        raise InvalidInput(f"Give instance {fold.isna().idxmax()!r} a fold.", str(path))
    return np.unique(fold.to_numpy(), return_inverse=True)[1]


def _table(path: Path, *required: str) -> pd.DataFrame:
    try:
        content = arff.loads(_text(path))
    except arff.ArffException as error:
        raise InvalidInput(f"This is not valid ARFF: {error}", str(path)) from None
    spelling = {name.lower(): name for name in required}
    columns = [spelling.get(name.lower(), name) for name, _ in content["attributes"]]
    for name in required:
        if name not in columns:
            raise InvalidInput(f"Add the attribute {name!r}.", str(path))
    table = pd.DataFrame(content["data"], columns=columns, dtype=object)
    for name in {"instance_id", "algorithm"} & set(required):
        if table[name].isna().any():
            raise InvalidInput(f"Every row needs its {name}.", str(path))
        table[name] = table[name].map(str)
    return table


def _numbers(column: pd.Series, path: Path) -> pd.Series:
    try:
        return column.astype(float).replace([np.inf, -np.inf], np.nan)
    except ValueError as error:
        raise InvalidInput(f"The attribute {column.name!r} must hold numbers: {error}", str(path)) from None


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise InvalidInput(f"An ASlib scenario needs this file: {error.strerror}.", str(path)) from None
