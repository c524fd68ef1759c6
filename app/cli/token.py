"""`token`: access tokens. These commands open the database themselves, so the first token needs none."""

import os
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.output import Json, document, note, say, table
from app.domain.access import Role
from app.domain.errors import InvalidInput

if TYPE_CHECKING:
    from app.storage.database import Database

commands = typer.Typer(help="Create, list and revoke access tokens.", no_args_is_help=True)


def _database() -> "Database":
    from app.services.base import open_database
    from app.settings import Settings

    if os.environ.get("TUNEBASE_URL") and not os.environ.get("TUNEBASE_DATABASE_URL"):
        note("Tokens are kept in this machine's database, whatever TUNEBASE_URL says.")
    return open_database(Settings().database)


@commands.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")],
    role: Annotated[
        Role, typer.Option(help="write may also post cases and models; admin may do all.")
    ] = Role.READ,
    as_json: Json = False,
) -> None:
    """Print a new token. It is shown only once. From now on, every request needs a token."""
    from app.services import tokens

    if not name.strip():
        raise InvalidInput("A token needs a name.", "name")
    secret = tokens.create(_database(), name, role)
    document({"name": name, "role": role, "token": secret}) if as_json else say(secret)


@commands.command("list")
def list_(as_json: Json = False) -> None:
    """The tokens' names and roles."""
    from app.services import tokens

    rows = [
        {
            "name": token.name,
            "role": token.role,
            "created": f"{datetime.fromtimestamp(token.created, UTC):%F %T}",
        }
        for token in tokens.every(_database())
    ]
    document(rows) if as_json else table(rows)


@commands.command()
def revoke(name: str, as_json: Json = False) -> None:
    """Revoke a token. Running servers refuse it within a second."""
    from app.services import tokens

    tokens.revoke(_database(), name)
    document({"revoked": name}) if as_json else say(f"Revoked {name}.")
