"""The API, as commands call it: at TUNEBASE_URL, or else in this process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import orjson

from app.domain.errors import InvalidInput, NotFound, TunebaseError, Unavailable

if TYPE_CHECKING:
    import httpx


class Api:
    def __init__(self, client: "httpx.Client") -> None:
        self.client = client

    def send(self, method: str, path: str, body: Any = None, **options: Any) -> "httpx.Response":
        if body is not None:
            options |= {"content": orjson.dumps(body), "headers": {"Content-Type": "application/json"}}
        return checked(self.client.request(method, path, **options))

    def get(self, path: str, **query: Any) -> Any:
        return self.send("GET", path, params={name: value for name, value in query.items() if value}).json()

    def post(self, path: str, body: Any = None) -> Any:
        return self.send("POST", path, body).json()

    def family(self, name: str) -> dict[str, Any] | None:
        try:
            return self.get(family_path(name))
        except NotFound:
            return None

    def upload(self, file: Path) -> dict[str, Any]:
        try:
            return self.send(
                "POST", "/models", content=file.read_bytes(), params={"filename": file.name}
            ).json()
        except TunebaseError as error:
            raise InvalidInput(error.message, str(file)) from None


def family_path(name: str) -> str:
    return f"/families/{quote(name, safe='')}"


def checked(response: "httpx.Response") -> "httpx.Response":
    if response.is_success:
        return response
    response.read()
    ours = response.headers.get("content-type") == "application/problem+json"
    detail = (
        response.json()["detail"]
        if ours
        else f"The server answered {response.status_code}. Check TUNEBASE_URL."
    )
    hint = " Commands take it from TUNEBASE_TOKEN." if response.status_code == 401 else ""
    raise (NotFound if response.status_code == 404 and ours else TunebaseError)(detail + hint)


@contextmanager
def connect(url: str | None = None, token: str | None = None) -> Iterator[Api]:
    if url := url or os.environ.get("TUNEBASE_URL"):
        import httpx

        token = token or os.environ.get("TUNEBASE_TOKEN")
        headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        try:
            # Loading the certificates takes a tenth of a short command's time.
            secure = not url.startswith("http://")
            with httpx.Client(
                base_url=url, headers=headers, timeout=httpx.Timeout(None, connect=5), verify=secure
            ) as client:
                yield Api(client)
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise Unavailable(
                f"No tunebase server answers there: {type(error).__name__}.", "TUNEBASE_URL"
            ) from None
    else:
        from app.cli import in_process

        with in_process.client() as client:
            yield Api(client)
