"""Model files."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from app.domain import limits
from app.domain.access import Role
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.schemas.fields import Text
from app.services import models
from app.services.models import Described

routes = router("models")
EXAMPLE = "Maximize\n value: 3 x + 2 y\nSubject To\n room: x + y <= 4\nGeneral\n x y\nEnd\n"
FILE = {
    "required": True,
    "content": {
        "text/plain": {"schema": {"type": "string"}, "example": EXAMPLE},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    },
}


@routes.post(
    "/models",
    status_code=201,
    response_model=Described,
    responses={
        202: {"model": Described, "description": "Stored. A worker will compute its features with Gurobi."}
    },
    openapi_extra=needs(Role.WRITE, limits.UPLOAD, requestBody=FILE),
)
async def add_model(request: Request, filename: Text | None = None) -> Response:
    """Store an MPS or LP file, plain or gzipped, by its content."""
    described = await run_in_threadpool(models.add, base_of(request), await request.body(), filename)
    return reply(described, 201 if described.features else 202)


@routes.get("/models/{id}", response_model=Described, openapi_extra=needs(Role.READ))
def get_model(request: Request, id: Text) -> Response:
    """A stored model's features."""
    return reply(models.get(base_of(request), id))
