"""The dashboard's routes.

Pages lie directly in /ui/, because a browser offers its login unasked only below the folder where it gave it.
"""

from typing import Annotated, Any

from fastapi import Path, Request, Response
from fastapi.responses import HTMLResponse

from app.dashboard import charts, snippets
from app.dashboard.rendering import ASSETS, page, standalone
from app.domain.access import Role
from app.domain.errors import NotFound
from app.http.route import base_of, needs, router
from app.schemas.fields import Text
from app.schemas.jobs import JobOut
from app.schemas.recommendations import RecommendIn
from app.services import recommendations, status
from app.services.overviews import examples, queue, summaries
from app.services.overviews import family as overviews

routes = router("dashboard")
PAGE: dict[str, Any] = {"include_in_schema": False, "openapi_extra": needs(Role.READ)}


@routes.get("/", **PAGE)
def families_page(request: Request) -> Response:
    return page("families.html", families=summaries.every(base_of(request)))


@routes.get("/ui/family", **PAGE)
def family_page(request: Request, name: Text) -> Response:
    try:
        overview = overviews.of(base_of(request), name)
    except NotFound as error:
        return page("missing.html", 404, message=error.message)
    return page("family.html", overview=overview, charts=charts.of(overview))


@routes.get("/families/{name}/report", response_class=HTMLResponse, openapi_extra=needs(Role.READ))
def report_family(
    request: Request, name: Annotated[Text, Path(openapi_examples={"assembly": {"value": "assembly"}})]
) -> Response:
    """The family's page as one HTML file that needs no server, with a current evaluation."""
    overview = overviews.of(base_of(request), name, wait=True)
    return standalone("family.html", overview=overview, charts=charts.of(overview))


@routes.get("/ui/jobs", **PAGE)
def jobs_page(request: Request, family: Text | None = None) -> Response:
    found = queue.of(base_of(request))
    return page(
        "jobs.html", queue=found, jobs=[JobOut.of(job, found.workers) for job in found.jobs], chosen=family
    )


@routes.get("/ui/try", **PAGE)
def try_page(request: Request, family: Text = "assembly") -> Response:
    try:
        example = examples.of(base_of(request), family)
    except NotFound as error:
        return page("missing.html", 404, message=error.message)
    return page("try.html", example=example, names=status.names(base_of(request)))


@routes.post("/ui/try", **PAGE)
def answer_part(request: Request, body: RecommendIn) -> Response:
    (answer,) = recommendations.recommend(base_of(request), body.query())
    return page("answer.html", answer=answer, snippets=snippets.of(answer))


@routes.get("/ui/assets/{name}", **PAGE)
async def asset(request: Request, name: Text) -> Response:
    response = await ASSETS.get_response(name, request.scope)
    response.headers["Cache-Control"] = "private, no-cache"
    return response
