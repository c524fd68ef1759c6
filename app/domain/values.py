"""Configurations and features, and the one spelling that identifies them."""

from hashlib import blake2b
from typing import Any

import orjson

Value = bool | int | float | str | None
Configuration = dict[str, Value]
"""The settings that differ from the solver's defaults, or any flat object where there is no solver."""
Features = dict[str, float | str | None]
"""A number, a category or unknown, by feature name."""


def canonical(content: Any) -> str:
    """JSON with sorted keys: equal for equal content."""
    return orjson.dumps(content, option=orjson.OPT_SORT_KEYS).decode()


def digest(content: Any) -> str:
    return blake2b(orjson.dumps(content, option=orjson.OPT_SORT_KEYS), digest_size=16).hexdigest()
