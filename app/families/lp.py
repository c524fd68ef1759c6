"""Writes a model in the LP format, which both solvers read."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from app.domain.model import ModelFile

Terms = Iterable[tuple[float, str]]
"""Coefficients of variables, or of products written `x * y`."""


class LpWriter:
    """A minimisation over non-negative variables."""

    def __init__(self) -> None:
        self.objective: list[tuple[float, str]] = []
        self._rows: list[str] = []
        self._bounds: list[str] = []
        self._integers: list[str] = []

    def variable(self, name: str, cost: float = 0, upper: float = 1, integer: bool = True) -> str:
        self.objective.append((cost, name))
        self._bounds.append(f" 0 <= {name} <= {upper}")
        if integer:
            self._integers.append(f" {name}")
        return name

    def row(self, terms: Terms, sense: Literal["<=", ">=", "="], bound: float) -> None:
        self._rows.append(f" c{len(self._rows)}: {_expression(terms, 1)} {sense} {bound}")

    def file(self) -> ModelFile:
        lines = ["Minimize", f" cost: {_expression(self.objective, 2)}", "Subject To", *self._rows]
        lines += ["Bounds", *self._bounds, "General", *self._integers, "End", ""]
        return ModelFile("\n".join(lines).encode(), "lp")


def _expression(terms: Terms, halves: int) -> str:
    """The format wants products in brackets, and in the objective doubled and followed by `/ 2`."""
    merged: defaultdict[str, float] = defaultdict(float)
    for coefficient, name in terms:
        merged[name] += coefficient
    linear = [f"{value:+.12g} {name}" for name, value in merged.items() if "*" not in name]
    products = [f"{value * halves:+.12g} {name}" for name, value in merged.items() if "*" in name]
    if products:
        linear += ["+ [", *products, "] / 2" if halves == 2 else "]"]
    return "\n  ".join(linear)
