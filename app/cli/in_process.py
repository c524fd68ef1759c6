"""An HTTP client whose requests go to the application in this very process."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from app.main import create_app
from app.services import logs
from app.services.base import Base
from app.settings import Settings


class _Transport(httpx.BaseTransport):
    def __init__(self, asgi: httpx.ASGITransport) -> None:
        self._asgi = asgi

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        request.read()
        return asyncio.run(self._answer(request))

    async def _answer(self, request: httpx.Request) -> httpx.Response:
        response = await self._asgi.handle_async_request(request)
        return httpx.Response(response.status_code, headers=response.headers, content=await response.aread())


@contextmanager
def client(settings: Settings | None = None) -> Iterator[httpx.Client]:
    logs.configure(logging.CRITICAL)
    app = create_app(settings)
    with Base(app.state.settings.database, serving=False) as app.state.base:
        yield httpx.Client(base_url="http://localhost", transport=_Transport(httpx.ASGITransport(app)))
