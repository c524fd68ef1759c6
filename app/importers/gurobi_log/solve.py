"""The log of one solve: its header, and its ending."""

import re
from collections.abc import Iterable
from itertools import takewhile

from app.domain.case import Status
from app.domain.run import Outcome
from app.domain.values import digest
from app.importers.gurobi_log.environment import SET, is_between_solves

SOURCE = "gurobi-log"
START = re.compile(r"Optimize a model with \d+ rows")
NEXT = re.compile(r"Start tuning|Solving .*(baseline parameter set|random seed)|Computing Irreducible")
NUMBER = r"[-+]?\d+\.?\d*(?:e[-+]?\d+)?"
TIMES = rf"(?P<runtime>{NUMBER}) seconds(?: \((?P<work>{NUMBER}) work units\))?"
MIP_ENDING = re.compile(rf"Explored (?P<nodes>\d+) nodes .* in {TIMES}")
LP_ENDING = re.compile(
    rf"(?:Solved in|Stopped in|[\w ]+ solved model in|[\w ]+ performed) \d+ iterations (?:and|in) {TIMES}"
)
MULTI_ENDING = re.compile(rf"Multi-objectives: (?P<how>solved|stopped) in {TIMES}")
STATUSES = {
    Status.SOLVED: r"optimal (solution|objective)|(first-order|locally) optimal|.*user objective limit",
    Status.TIMEOUT: r"(time|work|node|iteration|solution) limit reached",
    Status.INFEASIBLE: r"(model is |locally )?infeasible|.*(exceeds cutoff|cutoff exceeded)",
    Status.UNBOUNDED: r"model is unbounded|unbounded model",
    Status.INTERRUPTED: r"(solve|optimization) interrupted",
    Status.FAILED: r"sub-optimal|numeric(al)? (trouble|error)|memory limit reached|.*out of memory",
}
VALUES = {
    "objective": rf"(?:Best|Optimal|Solution|Sub-optimal termination -) objective +({NUMBER})",
    "bound": rf"Best objective .*best bound ({NUMBER})",
    "gap": rf"Best objective .*gap ({NUMBER})%",
}
WARNING = re.compile(r"Warning: .*(violation|tolerance|numeric|coefficient|large (rhs|bounds))", re.I)


def end(lines: list[str], start: int) -> int:
    """Where the solve that begins at `start` gives way to something else."""
    passes = ended = False
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if line.startswith("Multi-objectives:"):
            # Each pass may have a header of its own.
            passes = not MULTI_ENDING.match(line)
        ended = not passes and (ended or _status([line]) is not None)
        if SET.match(line) and not ended and (passes or _goes_on(lines, at)):
            continue
        if NEXT.match(line) or is_between_solves(line) or (START.match(line) and not passes):
            return at
    return len(lines)


def _goes_on(lines: list[str], at: int) -> bool:
    """Whether a parameter was set in mid-solve, by a callback or for a model that it builds."""
    rest = takewhile(lambda line: not START.match(line), (lines[i] for i in range(at, len(lines))))
    return any(MIP_ENDING.match(line) for line in rest)


def _first(pattern: str, lines: Iterable[str]) -> re.Match[str] | None:
    return next(filter(None, map(re.compile(pattern).match, lines)), None)


def fingerprint(lines: list[str]) -> str | None:
    match = _first(r"Model fingerprint: (0x[0-9a-f]+)", lines)
    return match[1] if match else None


def stand_in(lines: list[str], model_file: str | None) -> str:
    """A name where there is no fingerprint (before version 9), shared by runs of one file only."""
    if model_file is None:
        return f"model-{digest(list(filter(None, lines[: _ending(lines)[0] + 1])))[:8]}"
    header = [line for line in lines if START.match(line) or re.match(r"\w+ range +\[", line)]
    return f"{model_file.partition('.')[0]}-{digest([model_file, header])[:8]}"


def resumes(lines: list[str], major: int) -> bool:
    """Whether this is a second `optimize()` that builds on the first, so that its time says nothing."""
    restarted = major >= 9 and not fingerprint(lines) and _first("Coefficient statistics", lines)
    return bool(restarted or _first("Continuing optimization", lines))


def result(lines: list[str]) -> Outcome:
    warnings = list(dict.fromkeys(line for line in lines if WARNING.match(line)))
    at, ending = _ending(lines)
    if ending is None:
        if _status(lines[-10:]) is Status.FAILED:
            return Outcome(Status.FAILED, warnings=warnings)
        return Outcome(Status.INTERRUPTED, warnings=[*warnings, "The log ends before the solve does."])
    found = ending.groupdict()
    kpi = {name: float(found[name]) for name in ("runtime", "work", "nodes") if found.get(name)}
    after = lines[at + 1 :]
    status = _status(after)
    if ending.re is MULTI_ENDING:
        # There is no single objective. A stop without a reason of its own has that of the last pass.
        last = _status(reversed(lines))
        status = status or (Status.SOLVED if found["how"] == "solved" else last if last != "solved" else None)
    else:
        kpi |= {
            name: float(match[1]) for name, pattern in VALUES.items() if (match := _first(pattern, after))
        }
    if "gap" in kpi:
        kpi["gap"] = round(kpi["gap"] / 100, 12)
    if status is None:
        warnings.append("The log does not say how the solve ended.")
    return Outcome(
        status or Status.INTERRUPTED, {k: v for k, v in kpi.items() if abs(v) < 1e100}, warnings=warnings
    )


def _ending(lines: list[str]) -> tuple[int, re.Match[str] | None]:
    """The line with the whole solve's time: not that of a root relaxation, a pass, or a barrier alone."""
    pattern = LP_ENDING
    if _first("Multi-objectives:", lines):
        pattern = MULTI_ENDING
    elif _first("Variable types:|Explored ", lines):
        pattern = MIP_ENDING
    for at in reversed(range(len(lines))):
        if match := pattern.match(lines[at]):
            return at, match
        if pattern is LP_ENDING and lines[at].startswith("Crossover log"):
            break
    return len(lines), None


_STATUS = re.compile("|".join(f"(?P<{status}>{pattern})" for status, pattern in STATUSES.items()), re.I)


def _status(lines: Iterable[str]) -> Status | None:
    match = next(filter(None, map(_STATUS.match, lines)), None)
    return Status(str(match.lastgroup)) if match else None
