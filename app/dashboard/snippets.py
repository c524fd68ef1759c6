"""A recommendation, ready to paste into each modelling tool."""

from app.dashboard.wording import json
from app.services.recommendations import Recommendation
from app.solvers.exports import WRITERS, export

TOOLS = {
    "prm": ".prm file",
    "pyomo": "Pyomo",
    "pulp": "PuLP",
    "cvxpy": "CVXPY",
    "jump": "JuMP",
    "ampl": "AMPL",
    "highs": "Options file",
}


def of(answer: Recommendation) -> dict[str, str]:
    """With the family's fixed settings, under which the gain was measured."""
    settings = answer.configuration | answer.fixed
    formats = [name for name, writers in WRITERS.items() if answer.solver in writers]
    written = {TOOLS.get(name, name): export(settings, answer.solver, name).rstrip() for name in formats}
    return {tool: text for tool, text in written.items() if text} | {"JSON": json(settings)}
