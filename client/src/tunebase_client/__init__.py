"""Solve a gurobipy or highspy model with the settings that a tunebase service recommends."""

from tunebase_client.service import Client, ServiceError
from tunebase_client.solving import Result, TunebaseWarning, solve

__all__ = ["Client", "Result", "ServiceError", "TunebaseWarning", "solve"]
