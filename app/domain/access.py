"""Who may do what. Each role may do all that those before it may."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    READ = "read"
    WRITE = "write"
    ADMIN = "admin"

    def allows(self, needed: "Role") -> bool:
        return _RANKS[self] >= _RANKS[needed]


_RANKS = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True)
class Token:
    name: str
    role: Role
    created: float
