"""The route that all others are: it checks the caller's role and the body's size before reading the body."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json

from app.domain import limits
from app.domain.access import Role
from app.domain.errors import InvalidInput, TooLarge
from app.http.access import authorise
from app.services.base import Base


def needs(role: Role | None, limit: int = limits.BODY, **openapi: Any) -> dict[str, Any]:
    """For a route's `openapi_extra`. With no role, anyone may call it; a route that does not say is admin's."""
    return {"x-role": role, "x-limit": limit, **openapi}


def router(tag: str) -> APIRouter:
    return APIRouter(route_class=GuardedRoute, tags=[tag])


def base_of(request: Request) -> Base:
    return request.app.state.base


class LimitedRequest(Request):
    limit = limits.BODY
    parsed: Any = None

    async def stream(self) -> AsyncIterator[bytes]:  # type: ignore[override]
        size = int(self.headers.get("content-length") or 0)
        received = 0
        if size <= self.limit:
            async for chunk in super().stream():
                if (received := received + len(chunk)) > self.limit:
                    break
                yield chunk
        if max(size, received) > self.limit:
            raise TooLarge(f"The limit here is {self.limit // limits.MB} MB. Send it in parts.", "body")

    async def parse(self) -> None:
        if self.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            if self.headers.get("content-length", "0") == "0" and "transfer-encoding" not in self.headers:
                return
            raise HTTPException(415, "Send JSON, with the header `Content-Type: application/json`.")
        if body := await self.body():
            try:
                # NaN passes here so that the field it stands in can be named.
                self.parsed = from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=True)
            except ValueError as error:
                raise InvalidInput(f"This is not JSON in UTF-8: {error}.", "body") from None

    async def json(self) -> Any:
        return self.parsed


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle, declared = super().get_route_handler(), needs(Role.ADMIN) | (self.openapi_extra or {})

        async def guarded(request: Request) -> Response:
            request = LimitedRequest(request.scope, request.receive)
            request.limit, request.scope["route_name"] = declared["x-limit"], self.path
            if declared["x-role"]:
                await authorise(request, declared["x-role"])
            if self.body_field:
                await request.parse()
            return await handle(request)

        return guarded
