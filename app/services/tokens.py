"""Access tokens."""

import time
from contextlib import suppress
from hashlib import sha256
from secrets import token_urlsafe

from app.domain.access import Role, Token
from app.domain.errors import Conflict, NotFound, Unavailable, did_you_mean
from app.services.base import Base
from app.storage import tokens
from app.storage.database import Database


def _hashed(secret: str) -> str:
    """A token is 256 random bits, so a fast hash protects it as well as a slow one would."""
    return sha256(secret.encode()).hexdigest()


def create(database: Database, name: str, role: Role) -> str:
    """The secret, which is never available again."""
    secret = f"tb_{token_urlsafe(32)}"
    with database.write() as connection:
        if any(token.name == name for token in tokens.by_hash(connection).values()):
            raise Conflict(
                f"There is already a token named {name!r}. Revoke it, or choose another name.", "name"
            )
        tokens.add(connection, _hashed(secret), Token(name, role, time.time()))
    return secret


def every(database: Database) -> list[Token]:
    with database.read() as connection:
        return list(tokens.by_hash(connection).values())


def revoke(database: Database, name: str) -> None:
    with database.write() as connection:
        if not tokens.remove(connection, name):
            hint = did_you_mean(name, (token.name for token in tokens.by_hash(connection).values()))
            raise NotFound(f"There is no token named {name!r}.{hint}", "name")


def known(base: Base, secret: str) -> Token | None:
    return base.tokens.get(_hashed(secret))


def look_up(base: Base, secret: str) -> Token | None:
    """For a token too new for the last poll to have seen."""
    with suppress(Unavailable):
        base.read_tokens()
    return known(base, secret)
