"""Selectors compared on held-out instances."""
