"""Families."""

from typing import Annotated

from fastapi import Path, Query, Request, Response

from app.domain.access import Role
from app.domain.family import SolverName
from app.evaluation.report import Evaluation
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.schemas.families import ChangesIn, FamilyIn
from app.schemas.fields import Text
from app.services import evaluations, families, status
from app.services.status import FamilyStatus
from app.solvers.parameters import parameters

routes = router("families")
Name = Annotated[Text, Path(openapi_examples={"assembly": {"value": "assembly"}})]


@routes.post(
    "/families",
    status_code=201,
    response_model=FamilyStatus,
    responses={200: {"model": FamilyStatus, "description": "It already existed, with this definition."}},
    openapi_extra=needs(Role.ADMIN),
)
def create_family(request: Request, body: FamilyIn) -> Response:
    """Create a family."""
    created = families.create(base_of(request), body.family())
    return reply(status.of(base_of(request), body.name), 201 if created else 200)


@routes.get("/families", response_model=list[FamilyStatus], openapi_extra=needs(Role.READ))
def list_families(request: Request) -> Response:
    """Every family."""
    return reply(status.every(base_of(request)))


@routes.get("/families/{name}", response_model=FamilyStatus, openapi_extra=needs(Role.READ))
def get_family(request: Request, name: Name) -> Response:
    """A family's definition, counts and status."""
    return reply(status.of(base_of(request), name))


@routes.patch("/families/{name}", response_model=FamilyStatus, openapi_extra=needs(Role.ADMIN))
def change_family(request: Request, name: Name, body: ChangesIn) -> Response:
    """Pin or ban a configuration, enter candidates, or change the fixed settings or the share that explores."""
    families.change(base_of(request), name, body.changes())
    return reply(status.of(base_of(request), name))


@routes.delete("/families/{name}", status_code=204, openapi_extra=needs(Role.ADMIN))
def delete_family(request: Request, name: Text) -> None:
    """Remove a family that has no cases, so that its name can be defined anew."""
    families.delete(base_of(request), name)


@routes.get("/families/{name}/evaluation", response_model=Evaluation, openapi_extra=needs(Role.READ))
def evaluate_family(
    request: Request, name: Name, selector: Annotated[list[Text] | None, Query(max_length=20)] = None
) -> Response:
    """The default, the family's best, each selector and the oracle, compared on held-out instances."""
    return reply(evaluations.current(base_of(request), name, selector or evaluations.USUAL).value)


@routes.get("/parameters/{solver}", response_model=dict[str, str], openapi_extra=needs(Role.READ))
async def list_parameters(
    solver: Annotated[SolverName, Path(openapi_examples={"highs": {"value": "highs"}})],
) -> Response:
    """The role of each of a solver's parameters. Only `search` ones make up a configuration."""
    return reply({parameter.name: parameter.role for parameter in parameters(solver).table.values()})
