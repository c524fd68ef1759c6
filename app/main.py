"""The HTTP application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from app import dashboard
from app.http.middleware import Supervision
from app.http.openapi import complete_openapi
from app.http.replies import handle_errors
from app.routers import cases, families, health, jobs, models, recommend, transfer
from app.services import logs
from app.services.base import Base
from app.settings import Settings


@asynccontextmanager
async def _serving(app: FastAPI) -> AsyncIterator[None]:
    with Base(app.state.settings.database, serving=True) as app.state.base:
        yield


def create_app(settings: Settings | None = None) -> FastAPI:
    app = FastAPIOffline(
        title="tunebase",
        version=version("tunebase"),
        description="Which solver settings will solve today's instance fastest.",
        lifespan=_serving,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.settings = settings or Settings()
    for module in (recommend, health, cases, families, jobs, models, transfer, dashboard):
        app.include_router(module.routes)
    app.add_middleware(Supervision)
    handle_errors(app)
    complete_openapi(app)
    return app


def serve() -> FastAPI:
    """The application of a process that does nothing else."""
    logs.configure()
    # A request that arrives while a batch of cases is being checked waits this long for its turn.
    sys.setswitchinterval(0.00002)
    app = create_app()
    # Spares each full collection a walk through everything that was imported.
    gc.freeze()
    # A batch makes many small objects and few cycles.
    gc.set_threshold(50_000)
    return app
