"""An optimisation model as a file."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal

ModelFormat = Literal["mps", "lp"]


@dataclass(frozen=True)
class ModelFile:
    content: bytes
    """Not compressed."""
    format: ModelFormat

    @cached_property
    def id(self) -> str:
        return sha256(self.content).hexdigest()
