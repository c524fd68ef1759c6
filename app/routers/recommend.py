"""Recommendations."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from app.domain.access import Role
from app.http.replies import reply
from app.http.route import base_of, needs, router
from app.schemas.recommendations import Batch, BatchIn, RecommendIn
from app.services import recommendations
from app.services.recommendations import Recommendation
from app.services.snapshots.refit import WouldBlock
from app.solvers.exports import FORMATS, export

routes = router("recommend")
Format = Annotated[
    str,
    Query(
        description="JSON, or the settings for a modelling tool.",
        json_schema_extra={"enum": ["json", *FORMATS]},
    ),
]


@routes.post(
    "/recommend",
    response_model=Recommendation,
    responses={200: {"content": {"text/plain": {}}}},
    openapi_extra=needs(Role.READ),
)
async def recommend(request: Request, body: RecommendIn, format: Format = "json") -> Response:
    """The settings that should solve this instance fastest, and why."""
    base, query = base_of(request), body.query()
    try:
        # Handing over to a thread would take longer than answering from memory does.
        (answer,) = recommendations.recommend(base, query, block=False)
    except WouldBlock:
        (answer,) = await run_in_threadpool(recommendations.recommend, base, query)
    return (
        reply(answer)
        if format == "json"
        else PlainTextResponse(export(answer.configuration, answer.solver, format))
    )


@routes.post("/recommend/batch", response_model=Batch, openapi_extra=needs(Role.READ))
def recommend_batch(request: Request, body: BatchIn) -> Response:
    """One recommendation for each instance, in order."""
    return reply(Batch(recommendations.recommend(base_of(request), body.query())))
