"""The service's HTTP API."""

import gzip
import os
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

import httpx

DEFAULT_URL = "http://127.0.0.1:8000"
COMPRESS_FROM = 2**20
# The service reads a model before it answers, so an upload gets this much longer.
SECONDS_PER_MB = 0.2
RETRY_PAUSES = (0.1, 0.4)


class ServiceError(Exception):
    """The service refused a request (`status` is the HTTP status), or did not answer (it is None)."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """`url` and `token` default to TUNEBASE_URL and TUNEBASE_TOKEN. `timeout` bounds each whole request."""

    def __init__(self, url: str | None = None, token: str | None = None, timeout: float = 2.0) -> None:
        self.url = url or os.environ.get("TUNEBASE_URL") or DEFAULT_URL
        self.timeout = timeout
        token = (token or os.environ.get("TUNEBASE_TOKEN") or "").strip()
        self._roles: dict[str, dict[str, str]] = {}
        self._http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            # Loading certificates takes longer than all of a solve's requests, and plain HTTP needs none.
            verify=not self.url.startswith("http://"),
        )

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def upload(self, content: bytes, filename: str = "model.mps") -> str:
        """Stores an MPS or LP file, and returns the id to give as `model`."""
        seconds = self.timeout + SECONDS_PER_MB * len(content) / 2**20
        if len(content) >= COMPRESS_FROM and not filename.endswith(".gz"):
            content = gzip.compress(content, compresslevel=1)
        return self._request("POST", "/models", seconds, content=content, params={"filename": filename})["id"]

    def recommend(self, family: str, **fields: Any) -> dict[str, Any]:
        """`fields` are those of POST /recommend: `model`, `features`, `demand`, `explore`, `selector`..."""
        return self._request("POST", "/recommend", self.timeout, json={"family": family, **fields})

    def report(self, family: str, case: Mapping[str, Any]) -> None:
        """Stores a case, under a new key unless it has one, so that trying again cannot store it twice."""
        body = {"family": family, "key": uuid.uuid4().hex, **case}
        for pause in (*RETRY_PAUSES, None):
            try:
                self._request("POST", "/cases", self.timeout, json=body)
                return
            except ServiceError as error:
                if pause is None or error.status not in (None, 429, 500, 502, 503, 504):
                    raise
                time.sleep(pause)

    def roles(self, solver: str) -> dict[str, str]:
        """Each parameter's role: `search`, `expert`, `answer`, `control` or `private`."""
        if solver not in self._roles:
            self._roles[solver] = self._request("GET", f"/parameters/{solver}", self.timeout)
        return self._roles[solver]

    def _request(self, method: str, path: str, seconds: float, **arguments: Any) -> Any:
        # httpx times each read, not the whole. A thread bounds a slow name server or a trickle too.
        answer: Future[httpx.Response] = Future()

        def send() -> None:
            try:
                answer.set_result(self._http.request(method, path, timeout=seconds, **arguments))
            except Exception as error:
                answer.set_exception(error)

        Thread(target=send, daemon=True).start()
        if not wait([answer], seconds).done or isinstance(answer.exception(), httpx.TimeoutException):
            raise ServiceError(f"The service did not answer within {seconds:.3g} s.")
        try:
            response = answer.result()
        except httpx.HTTPError as error:
            raise ServiceError(f"The service cannot be reached ({type(error).__name__}).") from error
        try:
            document = response.json()
        except ValueError:
            message = f"The answer (HTTP {response.status_code}) is not tunebase's. Check TUNEBASE_URL."
            raise ServiceError(message, response.status_code) from None
        if not response.is_success:
            detail = document.get("detail") if isinstance(document, dict) else None
            raise ServiceError(f"{detail or response.reason_phrase}", response.status_code)
        return document
