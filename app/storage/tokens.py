"""Access tokens, of which only hashes are kept."""

from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from app.domain.access import Role, Token
from app.storage.tables import tokens


def add(connection: Connection, hashed: str, token: Token) -> None:
    connection.execute(insert(tokens).values(hash=hashed, **asdict(token)))


def by_hash(connection: Connection) -> dict[str, Token]:
    rows = connection.execute(select(tokens).order_by(tokens.c.created))
    return {row.hash: Token(row.name, Role(row.role), row.created) for row in rows}


def remove(connection: Connection, name: str) -> bool:
    return bool(connection.execute(delete(tokens).where(tokens.c.name == name)).rowcount)
