"""JSON replies, and errors as RFC 9457 problem details."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.domain.errors import Conflict, InvalidInput, NotFound, TooLarge, TunebaseError, Unavailable

PROBLEM = "application/problem+json"
STATUSES = {NotFound: 404, Conflict: 409, TooLarge: 413, InvalidInput: 422, Unavailable: 503}
RETRY_AFTER = "2"


@dataclass
class Problem:
    type: str
    title: str
    status: int
    detail: str
    field: str | None


def reply(content: Any, status: int = 200) -> Response:
    """Services return dataclasses that are already valid, so they skip FastAPI's slower checking."""
    return Response(
        orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, media_type="application/json"
    )


def problem(
    status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    content = Problem(
        "about:blank", HTTPStatus(status).phrase, status, f"{field}: {detail}" if field else detail, field
    )
    return Response(orjson.dumps(content), status, headers, PROBLEM)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(TunebaseError)
    async def ours(request: Request, error: TunebaseError) -> Response:
        status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 422)
        return problem(
            status, error.message, error.field, {"Retry-After": RETRY_AFTER} if status == 503 else None
        )

    @app.exception_handler(HTTPException)
    async def http(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        # A union reports once for each of its members. The one that got furthest is the one meant.
        located = [(_path(each, error.body), each) for each in error.errors()[:20]]
        related = [pair for pair in located if pair[0][: len(located[0][0])] == located[0][0]]
        path, first = max(related, key=lambda pair: (len(pair[0]), not pair[1]["type"].endswith("_type")))
        too_long = first["type"] == "too_long"
        return problem(413 if too_long else 422, _message(first), _field(path, error.body))

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        request_id = request.scope.get("request_id", "")
        return problem(500, f"The server failed. Its log has the cause, under the request id {request_id}.")


def _path(error: Mapping[str, Any], body: Any) -> list[str | int]:
    """The error's location, without the names that pydantic gives to the members of a union."""
    place, *steps = error["loc"]
    if place != "body":
        return steps
    path = []
    for step in steps:
        if (isinstance(body, dict) and step in body) or (isinstance(body, list) and isinstance(step, int)):
            path.append(step)
            body = body[step]
    return [*path, *steps[-1:]] if error["type"] == "missing" else path


def _field(path: Sequence[str | int], body: Any) -> str:
    """An imported case is named by its file and line."""
    match path:
        case ["cases", int(position), *rest] if rest and isinstance(
            origin := body["cases"][position].get("origin"), str
        ):
            return f"{origin}: {'.'.join(map(str, rest))}"
    return ".".join(map(str, path)) or "body"


def _message(error: Mapping[str, Any]) -> str:
    if error["type"] == "extra_forbidden":
        return "There is no such field. /docs lists those that this request takes."
    if error["type"] == "missing":
        return "This field is required."
    if error["type"] == "too_long":
        return f"The limit is {error['ctx']['max_length']} entries. Send them in parts."
    if error["type"] == "string_pattern_mismatch":
        return (
            "A family's name has letters, digits, and spaces or _ . - inside it; other text cannot hold NUL."
        )
    return f"{error['msg']}."
