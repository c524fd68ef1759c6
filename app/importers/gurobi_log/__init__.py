"""Gurobi's logs, versions 7 to 14: any number of solves and tunings in one file."""

import re

from app.domain.errors import InvalidInput
from app.domain.family import Kpi
from app.importers.gurobi_log import solve, tuner
from app.importers.gurobi_log.environment import Environment
from app.importers.reading import Reading, common_limit

SOURCES = (solve.SOURCE, tuner.SOURCE)


def recognises(text: str) -> bool:
    return any(re.search(rf"^[ \t]*{start.pattern}", text, re.M) for start in (solve.START, tuner.START))


def read(text: str, file: str) -> Reading:
    lines = [line.strip() for line in text.split("\n")]
    reading = Reading(solver="gurobi")
    environment = Environment()
    at = 0
    while at < len(lines):
        if tuner.START.match(lines[at]):
            end = tuner.end(lines, at)
            tuner.read(lines[at:end], environment, file, at + 1, reading)
            environment.finish(tuned=True)
        elif solve.START.match(lines[at]):
            end = solve.end(lines, at)
            _add_solve(lines[at:end], environment, f"{file}:{at + 1}", reading)
            environment.finish(tuned=False)
        else:
            end = at + 1
            environment.feed(lines[at])
        at = end
    if not (reading.cases or reading.tunings or reading.notes):
        raise InvalidInput("The log holds no solve.", file)
    limits = (case.conditions.get("TimeLimit") for case in reading.cases)
    reading.kpi = Kpi(cutoff=common_limit(limit if isinstance(limit, float) else None for limit in limits))
    return reading


def _add_solve(lines: list[str], environment: Environment, origin: str, reading: Reading) -> None:
    if solve.resumes(lines, environment.major):
        reading.notes.append(f"{origin}: left out a solve that starts from the result of the one before.")
    elif not environment.certain:
        reading.notes.append(
            f"{origin}: left out a solve after tuning, since Gurobi before version 12 does not log which of "
            "the tuner's results it ran with."
        )
    else:
        instance = solve.fingerprint(lines) or solve.stand_in(lines, environment.model_file)
        case = environment.case(environment.parameters(), solve.result(lines), origin)
        case.instance, case.source = instance, solve.SOURCE
        reading.cases.append(case)
