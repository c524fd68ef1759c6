"""Health checks and metrics."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from app.domain.access import Role
from app.domain.errors import Unavailable
from app.http.metrics import exposition
from app.http.replies import reply
from app.http.route import base_of, needs, router

routes = router("operations")


@routes.get("/healthz", openapi_extra=needs(None))
async def alive() -> dict[str, str]:
    """The process answers."""
    return {"status": "ok"}


@routes.get("/readyz", response_model=dict[str, bool], openapi_extra=needs(None))
async def ready(request: Request) -> Response:
    """Every family is loaded. It stays ready without the database, since recommendations come from memory."""
    base = base_of(request)
    if not base.ready:
        raise Unavailable("The families are still being loaded.")
    return reply({"ready": True, "database": base.connected})


@routes.get("/metrics", response_class=PlainTextResponse, openapi_extra=needs(Role.READ))
def metrics(request: Request) -> Response:
    """For Prometheus, summed over all API processes."""
    return Response(exposition(base_of(request)), media_type=CONTENT_TYPE_LATEST)
