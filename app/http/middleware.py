"""Around every request: its id, the checks that need no route, one log line and the metrics."""

import re
import time
from secrets import token_hex

import structlog
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.http import metrics
from app.http.access import refusal
from app.http.replies import problem

log = structlog.get_logger()
REQUEST_ID = re.compile(rb"[\w.-]{1,64}")
SAFETY = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


class Supervision:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        start, status, headers = time.perf_counter(), 500, dict(scope["headers"])
        offered = headers.get(b"x-request-id", b"")
        request_id = scope["request_id"] = offered.decode() if REQUEST_ID.fullmatch(offered) else token_hex(8)

        async def marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode()), *SAFETY]
            await send(message)

        try:
            reason = refusal(scope, headers)
            await (problem(403, reason) if reason else self.app)(scope, receive, marked)
        except Exception:
            log.exception("request failed", request_id=request_id)
            raise
        finally:
            seconds, method = time.perf_counter() - start, scope["method"]
            metrics.observe(method, scope.get("route_name"), status, seconds)
            log.info(
                "request",
                request_id=request_id,
                method=method,
                path=scope["path"],
                status=status,
                ms=round(seconds * 1000, 2),
            )
