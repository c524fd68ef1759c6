"""Cases."""

from typing import Annotated

from fastapi import Body, Path, Query, Request, Response

from app.domain.access import Role
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.schemas.cases import CASE_EXAMPLE, CaseOut, CasesIn, Page
from app.schemas.fields import Text
from app.services import cases

routes = router("cases")
LAST_ID = 2**63 - 1


@routes.post("/cases", status_code=201, response_model=cases.Receipt, openapi_extra=needs(Role.WRITE))
def add_cases(request: Request, body: Annotated[CasesIn, Body(examples=[CASE_EXAMPLE])]) -> Response:
    """Store one case, or a list of them: all or nothing."""
    told = [(each.family, each.case()) for each in (body if isinstance(body, list) else [body])]
    return reply(cases.add(base_of(request), told, listed=isinstance(body, list)), 201)


@routes.get("/cases", response_model=Page, openapi_extra=needs(Role.READ))
def list_cases(
    request: Request,
    family: Text | None = None,
    after: Annotated[int, Query(ge=0, le=LAST_ID, description="The last page's `next`.")] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Response:
    """Cases, oldest first."""
    found = [CaseOut.of(*pair) for pair in cases.page(base_of(request), family, after, limit + 1)]
    return reply(Page(found[:limit], found[limit - 1].id if len(found) > limit else None))


@routes.delete("/cases/{id}", status_code=204, openapi_extra=needs(Role.ADMIN))
def delete_case(request: Request, id: Annotated[int, Path(ge=0, le=LAST_ID)]) -> None:
    """Remove a case. Selectors forget it."""
    cases.delete(base_of(request), id)
