"""`serve` and `worker`: the two processes of a deployment."""

import os
import signal
import sys
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from app.cli.output import note
from app.cli.workers import new_worker
from app.domain.errors import InvalidInput, Unavailable

DRAIN_SECONDS = 25


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="API processes.")] = 1,
) -> None:
    """Migrate the database, and serve the API and the dashboard."""
    with TemporaryDirectory(prefix="tunebase-metrics-") as folder:
        # prometheus_client reads this as it is imported.
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        import uvicorn

        _guard(host)
        # Uvicorn drains, then raises the signal again.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        note(f"tunebase is at http://{host}:{port}, and its API at /docs")
        uvicorn.run(
            "app.main:serve",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=DRAIN_SECONDS,
            timeout_worker_healthcheck=60,
        )


def _guard(host: str) -> None:
    from app.http.access import MAKE_A_TOKEN, is_loopback
    from app.services import tokens
    from app.services.base import open_database
    from app.settings import Settings

    database = open_database(Settings().database)
    if not is_loopback(host):
        if not tokens.every(database):
            raise InvalidInput(f"Serving beyond loopback needs a token. {MAKE_A_TOKEN}", "--host")
        # Revoking the last token must lock the service, not open it.
        os.environ["TUNEBASE_REQUIRE_TOKEN"] = "true"
    database.close()


def worker() -> None:
    """Run jobs, one solve at a time. Start as many as there are cores, on any machine."""
    from tenacity import Retrying, retry_if_exception_type, wait_exponential

    from app.services import logs

    logs.configure()
    running = Retrying(
        retry=retry_if_exception_type(Unavailable),
        wait=wait_exponential(0.5, max=10),
        before_sleep=lambda state: note(f"{state.outcome and state.outcome.exception()}. Trying again."),
    )(new_worker)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stopping.set())
    running.run()
