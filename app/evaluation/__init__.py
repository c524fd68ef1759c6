"""Selectors compared on held-out instances."""

from app.evaluation.comparison import MAIN, evaluate
from app.evaluation.report import Evaluation

__all__ = ["MAIN", "Evaluation", "evaluate"]
