"""Penalised costs, splits and intervals."""
