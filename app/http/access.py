"""Who may call what."""

import base64
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.types import Scope

from app.domain.access import Role
from app.services import tokens
from app.services.base import Base

MAKE_A_TOKEN = "Make one with: tunebase token create NAME --role admin"


@lru_cache(256)
def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@lru_cache(256)
def _names_loopback(host_header: bytes) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header.decode('latin-1')}").hostname or "")
    except ValueError:
        return False


def needs_token(scope: Scope) -> bool:
    """A command that opened the database itself needs none."""
    base: Base = scope["app"].state.base
    return base.serving and bool(base.tokens or scope["app"].state.settings.require_token)


def refusal(scope: Scope, headers: dict[bytes, bytes]) -> str | None:
    """Why the request is refused whatever its route, if it is: another site's page may have sent it."""
    host, origin = headers.get(b"host", b""), headers.get(b"origin")
    following_link = scope["method"] == "GET" and headers.get(b"sec-fetch-dest") == b"document"
    foreign = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site") and not following_link
    if foreign or (origin is not None and origin.partition(b"://")[2] != host):
        return "Pages of other origins may not call this service."
    # Checking the Host stops a page whose own name has been pointed at loopback.
    if not needs_token(scope) and not (
        _names_loopback(host) and is_loopback((scope["client"] or ("localhost",))[0])
    ):
        return (
            f"With no token, this service answers only on loopback, as localhost or 127.0.0.1. {MAKE_A_TOKEN}"
        )
    return None


async def authorise(request: Request, needed: Role) -> None:
    if not needs_token(request.scope):
        return
    base: Base = request.app.state.base
    secret = _secret(request.headers.get("authorization", ""))
    token = secret and (tokens.known(base, secret) or await run_in_threadpool(tokens.look_up, base, secret))
    if not token:
        # Basic makes a browser ask for the token.
        scheme = "Basic" if "text/html" in request.headers.get("accept", "") else "Bearer"
        detail = "Send a valid token, as `Authorization: Bearer TOKEN` or as the password in a browser."
        raise HTTPException(401, detail, {"WWW-Authenticate": f'{scheme} realm="tunebase"'})
    if not token.role.allows(needed):
        raise HTTPException(403, f"This needs a token with the role {needed}, and yours has {token.role}.")


def _secret(authorization: str) -> str | None:
    scheme, _, credentials = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).decode().partition(":")[2]
    return credentials.strip() if scheme.lower() == "bearer" else None
