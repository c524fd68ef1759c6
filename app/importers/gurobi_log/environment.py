"""What a log says between solves: the version, the machine, the model's file and the parameters."""

import re
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from app.domain.case import Case
from app.domain.errors import InvalidInput
from app.domain.run import Outcome
from app.importers.settings import split
from app.solvers.parameters import parameters

STARTED = re.compile(r"Gurobi (\d+\.\d+\.\d+) \(.*logging started")
VERSION = re.compile(r"Gurobi (?:Optimizer|Interactive Shell|Compute Server Worker) version (\d+\.\d+\.\d+)")
SET = re.compile(r"(?:Set parameter (\w+) to value|Changed value of parameter (\w+) to) +(.*)")
MODEL_FILE = re.compile(r"Read \w+ format model from file (.+)")
RESET = "Reset all parameters"
BLOCK = "Non-default parameters:"
# From this version on, each solve lists its parameters, unless all are defaults.
LISTS_PARAMETERS = 12


def is_between_solves(line: str) -> bool:
    return line.startswith((RESET, BLOCK)) or any(p.match(line) for p in (STARTED, VERSION, SET, MODEL_FILE))


@dataclass
class Environment:
    version: str | None = None
    machine: str | None = None
    model_file: str | None = None
    _threads: str | None = None
    _set: dict[str, str] = field(default_factory=dict)
    """Every parameter set since logging started, by its name in lower case."""
    _recent: dict[str, str] = field(default_factory=dict)
    """Those set since the last solve."""
    _block: dict[str, str] | None = None
    _in_block: bool = False
    _tuned: bool = False

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0]) if self.version else 0

    @property
    def certain(self) -> bool:
        """Loading a result of the tuner changes parameters without a line in the log."""
        return not self._tuned or self._block is not None or self.major >= LISTS_PARAMETERS

    def feed(self, line: str) -> None:
        if self._in_block and (match := re.fullmatch(r"(\w+)(?:\s+(\S+)|\s\s+(.*))?", line)):
            self._block = {**(self._block or {}), match[1].lower(): match[2] or match[3] or ""}
            return
        self._in_block = line == BLOCK
        if match := STARTED.match(line):
            self.version, self._tuned = match[1], False
            # Setting LogFile is what starts the log: what a script set before it is still in force.
            self._set = dict(self._recent) if "logfile" in self._recent else {}
            self._recent = dict(self._set)
        elif match := VERSION.match(line):
            self.version = match[1]
        elif match := SET.match(line):
            name = (match[1] or match[2]).lower()
            self._set[name] = self._recent[name] = match[3]
        elif line.startswith(RESET):
            self._set, self._recent, self._tuned = {}, {}, False
        elif match := MODEL_FILE.match(line):
            self.model_file = PureWindowsPath(match[1]).name
        elif match := re.match(r"CPU model: ([^,]+)", line):
            self.machine = match[1]
        elif match := re.match(r"Thread count: .*using up to (\d+) threads", line):
            self._threads = match[1]

    def finish(self, tuned: bool) -> None:
        """A solve or a tuning has ended."""
        self._tuned |= tuned
        self._recent, self._block, self._in_block, self.model_file = {}, None, False, None

    def parameters(self) -> dict[str, str]:
        """Those of the solve that starts now."""
        if self._block is None and self.major < LISTS_PARAMETERS:
            return dict(self._set)
        listed = self._recent if self._block is None else self._block
        # The list leaves out a thread count that was set on the Env.
        limited = self._threads is not None and self._set.get("threads") == self._threads
        return {"threads": str(self._threads), **listed} if limited else dict(listed)

    def case(self, given: dict[str, str], outcome: Outcome, origin: str) -> Case:
        """A parameter that today's Gurobi lacks, or lacks that value of, is left out with a warning."""
        table = parameters("gurobi")
        usable, warnings = {}, list(outcome.warnings)
        for name, value in given.items():
            try:
                split({name: value}, "gurobi", origin)
                usable[name] = value
            except InvalidInput:
                if not name.startswith("tune"):
                    spelt = parameter.name if (parameter := table.get(name)) else name
                    warnings.append(f"The run also set {spelt}, in a way that Gurobi 14 does not document.")
        settings = split(usable, "gurobi", origin)
        return Case(
            settings.configuration,
            outcome.status,
            outcome.kpi,
            seed=settings.seed or 0,
            conditions=settings.conditions,
            solver_version=self.version,
            machine=self.machine,
            warnings=warnings,
            origin=origin,
        )
