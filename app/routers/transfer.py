"""Imports and exports."""

from tempfile import TemporaryFile

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from app.domain import limits
from app.domain.access import Role
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.routers.families import Name
from app.schemas.families import ImportIn
from app.schemas.fields import Text
from app.services import exporting, imports, restoring
from app.services.imports import Import, Imported

routes = router("import and export")
LINES = "application/x-ndjson"
EMPTY = '{"tunebase":{"format":1}}\n{"end":true}\n'


@routes.post(
    "/imports", status_code=201, response_model=Imported, openapi_extra=needs(Role.ADMIN, limits.UPLOAD)
)
def add_import(request: Request, body: ImportIn) -> Response:
    """Store cases and candidates as one import, which can be withdrawn as a whole."""
    family = body.family if isinstance(body.family, str) else body.family.family()
    told = [each.case(each.origin) for each in body.cases]
    return reply(imports.add(base_of(request), body.name, family, told, body.candidates), 201)


@routes.get("/imports", response_model=list[Import], openapi_extra=needs(Role.READ))
def list_imports(request: Request) -> Response:
    """Every import, oldest first."""
    return reply(imports.every(base_of(request)))


@routes.delete("/imports/{id}", response_model=Import, openapi_extra=needs(Role.ADMIN))
def withdraw_import(request: Request, id: Text) -> Response:
    """Remove all that an import added. Selectors forget it."""
    return reply(imports.withdraw(base_of(request), id))


@routes.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {LINES: {}}}},
    openapi_extra=needs(Role.ADMIN),
)
def export_everything(request: Request) -> Response:
    """The whole base, without its tokens, as JSON Lines."""
    return StreamingResponse(exporting.everything(base_of(request)), media_type=LINES)


@routes.get(
    "/families/{name}/cases.csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
    openapi_extra=needs(Role.READ),
)
def export_spreadsheet(request: Request, name: Name) -> Response:
    """A family's cases, for a spreadsheet."""
    # Without the byte-order mark, Excel takes the file for a legacy encoding.
    return Response(exporting.spreadsheet(base_of(request), name).encode("utf-8-sig"), media_type="text/csv")


@routes.post(
    "/restore",
    response_model=restoring.Restored,
    openapi_extra=needs(
        Role.ADMIN,
        limits.RESTORE,
        requestBody={
            "required": True,
            "content": {"text/plain": {"schema": {"type": "string"}, "example": EMPTY}},
        },
    ),
)
async def restore(request: Request) -> Response:
    """Add what an export holds, all or nothing. Doing so twice adds nothing."""
    with TemporaryFile() as file:
        async for chunk in request.stream():
            file.write(chunk)
        file.seek(0)
        return reply(await run_in_threadpool(restoring.restore, base_of(request), file))
