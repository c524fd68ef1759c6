"""The log of Gurobi's tuner: each parameter set with its runs, and the summary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from app.domain.case import Status
from app.domain.run import Outcome
from app.domain.values import Configuration, digest
from app.importers.gurobi_log import solve
from app.importers.gurobi_log.environment import STARTED, Environment, is_between_solves
from app.importers.reading import ParameterSet, Reading, Tuning

SOURCE = "gurobi-tuner-log"
START = re.compile(r"Solving models? using baseline parameter set(?: with TimeLimit=([\d.e+]+)s)?")
HEADING = re.compile(r"(Testing candidate|Baseline|Improved) parameter set")
RUN = re.compile(r"Solving (.*?) ?(?:\(M..\) )?with random seed #(\d+) *\.\.\. *(.*)")
TESTED = re.compile(r"Tested (\d+) parameter sets? in ([\d.]+)s")
SECONDS = re.compile(r"(?:runtime )?([\d.]+)s(\+?)")


@dataclass
class Trials:
    """One parameter set and its runs, by model and trial number, each with its line."""

    parameters: dict[str, str]
    runs: dict[tuple[int, int], tuple[int, Outcome]] = field(default_factory=dict)


def end(lines: list[str], start: int) -> int:
    summary = False
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if STARTED.match(line) or START.match(line):
            return at
        if summary and (is_between_solves(line) or solve.START.match(line)):
            return at
        summary = summary or bool(TESTED.match(line))
    return len(lines)


def read(lines: list[str], environment: Environment, file: str, first_line: int, reading: Reading) -> None:
    """Adds a case for each run, the winners as candidates, and the summary."""
    log = TunerLog(lines, environment.parameters())
    for trials in log.tested:
        for (model, trial), (at, outcome) in trials.runs.items():
            if timed := log.timed(outcome):
                given = {**log.limit, **trials.parameters, "seed": str(log.seed + trial)}
                if timed.status is Status.TIMEOUT:
                    # The tuner gives a candidate only as long as it could still win in.
                    given["timelimit"] = str(min(timed.kpi["runtime"], float(given.get("timelimit", "inf"))))
                case = environment.case(given, timed, f"{file}:{first_line + at}")
                case.instance, case.source = log.instance(model), SOURCE
                reading.cases.append(case)

    def configuration(trials: Trials) -> Configuration:
        return environment.case(trials.parameters, Outcome(Status.SOLVED), file).configuration

    def summary(trials: Trials, mean: float | None) -> ParameterSet:
        runtimes = [run.kpi["runtime"] for _, run in trials.runs.values() if run.status.finished]
        return ParameterSet(configuration(trials), mean, runtimes)

    improved = [summary(*winner) for winner in log.improved or log.improved_so_far[::-1]]
    totals = next(filter(None, map(TESTED.match, lines)), None)
    tested, seconds = (int(totals[1]), float(totals[2])) if totals else (None, None)
    interrupted = any(line.lower() == "tuning interrupted" for line in lines)
    reading.tunings.append(Tuning(tested, seconds, interrupted, summary(*log.baseline), improved))
    reading.candidates += [winner.configuration for winner in improved if winner.configuration]
    if not totals:
        reading.notes.append(f"{file}:{first_line}: the log ends before the tuner's summary.")


class TunerLog:
    def __init__(self, lines: list[str], parameters: dict[str, str]) -> None:
        self.lines = lines
        self.seed = int(parameters.get("seed", 0))
        started = START.match(lines[0])
        limit = parameters.get("timelimit") or (started and started[1])
        self.limit = {"timelimit": limit} if limit and float(limit) else {}
        self.tested: list[Trials] = []
        self.improved: list[tuple[Trials, float | None]] = []
        self.improved_so_far: list[tuple[Trials, float | None]] = []
        self._models: list[str] = []
        self._fingerprints: dict[int, str] = {}
        self._by_runtime = _mean("Begin tuning", lines) is not None

        starts = [0, *(at for at, line in enumerate(lines) if HEADING.match(line)), len(lines)]
        for start, stop in pairwise(starts):
            self._section(start, stop, parameters)
        first = self.tested[0] if self.tested else Trials(parameters)
        self.baseline = first, _mean("Baseline parameter set|Begin tuning", lines)
        self._opening = digest(list(filter(None, lines[: starts[min(2, len(starts) - 1)]])))[:8]

    def instance(self, model: int) -> str:
        """Without a fingerprint, a name is known to mean one model within this tuning only."""
        name = re.sub(r".*[/\\]", "", self._models[model]) if model < len(self._models) else ""
        return self._fingerprints.get(model) or f"{name or 'model'}-{self._opening}-{model}"

    def timed(self, outcome: Outcome) -> Outcome | None:
        """A run that shows only its gap lasted the time limit, if it was by the gap that sets were ranked."""
        if "runtime" in outcome.kpi or outcome.status is not Status.TIMEOUT:
            return outcome
        if self._by_runtime or not self.limit or outcome.kpi.get("gap", 1) <= 1e-4:
            return None
        return replace(outcome, kpi={"runtime": float(self.limit["timelimit"]), **outcome.kpi})

    def _section(self, start: int, stop: int, inherited: dict[str, str]) -> None:
        """Before version 9, the baseline's runs come first, under no heading."""
        lines = self.lines[start:stop]
        trials = Trials(dict(_parameters(lines[1:])) if start else inherited)
        if lines[0].startswith("Baseline") and self.tested:
            trials = self.tested[0]
        elif lines[0].startswith("Improved"):
            trials = next((t for t in reversed(self.tested) if t.parameters == trials.parameters), trials)
            self.improved.append((trials, _mean("Improved", lines)))
        self._runs(trials, start, stop)
        self._table(trials, start, stop)
        if "Improvement found:" in lines:
            self.improved_so_far.append((trials, _mean("improved:", lines)))
        if trials.runs and not any(trials is earlier for earlier in self.tested):
            self.tested.append(trials)

    def _runs(self, trials: Trials, start: int, stop: int) -> None:
        """A run is one line, or a whole solve's log, or at TuneOutput=3 both."""
        found = [(at, match) for at in range(start, stop) if (match := RUN.match(self.lines[at]))]
        for (at, match), until in zip(found, [*(at for at, _ in found[1:]), stop], strict=False):
            if match[1] not in self._models:
                self._models.append(match[1])
            run = self._models.index(match[1]), int(match[2]) - 1
            log = self.lines[at + 1 : until]
            if any(map(solve.START.match, log)):
                trials.runs[run] = at, solve.result(log)
                if fingerprint := solve.fingerprint(log):
                    self._fingerprints[run[0]] = fingerprint
            elif outcome := _brief(match[3] or next(filter(None, log), "")):
                trials.runs.setdefault(run, (at, outcome))

    def _table(self, trials: Trials, start: int, stop: int) -> None:
        """A row for each model and a column for each trial. Its times are those that the tuner ranks by."""
        columns: list[str] = []
        for at in range(start, stop):
            cells = self.lines[at].replace("Std Dev", "Std").split()
            if cells[:2] == ["#", "Name"]:
                columns = cells[2:]
            elif not cells or not cells[0].isdigit():
                columns = []
            elif columns:
                for trial, cell in zip(columns, cells[-len(columns) :], strict=False):
                    if trial.isdigit() and (shown := _brief(cell)):
                        _record(trials, (int(cells[0]), int(trial)), at, shown)


def _record(trials: Trials, run: tuple[int, int], at: int, shown: Outcome) -> None:
    at, known = trials.runs.get(run, (at, shown))
    if "runtime" in shown.kpi:
        known = replace(known, kpi=known.kpi | shown.kpi) if "runtime" in known.kpi else shown
    trials.runs[run] = at, known


def _parameters(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in filter(None, lines):
        if not (match := re.fullmatch(r"(\w+)\s+([-+.\de]+|-?inf)(?: \(fixed\))?", line)):
            return
        yield match[1].lower(), match[2]


def _brief(text: str) -> Outcome | None:
    """A time, with a plus if the tuner stopped the run there, or the gap that was left."""
    if match := SECONDS.fullmatch(text):
        return Outcome(Status.TIMEOUT if match[2] else Status.SOLVED, {"runtime": float(match[1])})
    if match := re.fullmatch(r"(?:MIP gap )?([\d.]+)%", text):
        return Outcome(Status.TIMEOUT, {"gap": round(float(match[1]) / 100, 12)})
    return Outcome(Status.TIMEOUT) if text.startswith(("MIP gap", "no ")) else None


def _mean(opening: str, lines: list[str]) -> float | None:
    pattern = re.compile(rf"(?:{opening}).*runtime ([\d.]+)s")
    match = next(filter(None, map(pattern.match, lines)), None)
    return float(match[1]) if match else None
