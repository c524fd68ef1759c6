import re
import socket

import httpx
import pytest

from app.domain import limits
from app.main import create_app
from tests.support.bases import assembly_case, ok, refused
from tests.support.processes import Server, run, run_json
from tests.support.waiting import until

ROLES = [None, "read", "write", "admin"]
OPEN = {"/healthz", "/readyz", "/docs", "/docs/oauth2-redirect", "/openapi.json", "/static-offline-docs"}
EXCEPTIONS = {
    "POST /recommend": "read",
    "POST /recommend/batch": "read",
    "POST /cases": "write",
    "POST /models": "write",
}
EXCEPTIONS |= {"POST /ui/try": "read", "GET /export": "admin"}


def every_route(routes):
    for route in routes:
        if inner := getattr(route, "original_router", None):
            yield from every_route(inner.routes)
        else:
            yield from ((method, route.path) for method in getattr(route, "methods", None) or ["GET"])


def test_every_route_against_every_role(sqlite):
    """What a route should need is worked out here, not read from it, so a new one cannot be left open."""
    tokens = {role: run_json(sqlite, "token", "create", role, "--role", role)["token"] for role in ROLES[1:]}
    routes = [(method, path) for method, path in every_route(create_app().routes) if path not in OPEN]
    assert ("DELETE", "/cases/{id}") in routes
    with Server(sqlite) as server:
        for method, path in routes:
            needed = EXCEPTIONS.get(f"{method} {path}", "read" if method in ("GET", "HEAD") else "admin")
            for role in ROLES:
                headers = {"Authorization": f"Bearer {tokens.get(role, 'tb_wrong')}"}
                status = server.http.request(method, re.sub(r"{.*?}", "1", path), headers=headers).status_code
                expected = None if ROLES.index(role) >= ROLES.index(needed) else 403 if role else 401
                assert (status if status in (401, 403) else None) == expected, (method, path, role)
                assert status < 500
        assert server.http.get("/families").status_code == 401
        assert server.http.get("/families", auth=("anyone", tokens["read"])).status_code == 200
        export = server.http.get("/export", auth=("", tokens["admin"])).text
        listed = run(sqlite, "token", "list").stdout
        assert not any(secret in server.log + export + listed for secret in tokens.values())


def test_other_addresses_need_a_token_and_stay_locked_without_one(sqlite):
    assert "tunebase token create" in run(sqlite, "serve", "--host", "0.0.0.0", check=False).stderr
    secret = run(sqlite, "token", "create", "only", "--role", "admin").stdout.strip()
    with Server(sqlite, "--host", "0.0.0.0") as server:
        ok(
            server.http.get(
                "/families", headers={"Authorization": f"Bearer {secret}", "Host": "plant.example"}
            )
        )
        run(sqlite, "token", "revoke", "only")
        until(lambda: server.http.get("/families", auth=("", secret)).status_code == 401)
        refused(server.http.get("/families"), 401)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
    ids=str,
)
def test_a_web_page_can_neither_write_nor_read(server, headers, status):
    refused(server.http.post("/cases", json=assembly_case({}), headers=headers), status)
    assert server.http.get("/cases", headers=headers).status_code == (200 if status == 415 else status)
    assert ok(server.http.get("/cases", headers={"Origin": server.url}))["cases"] == []


def test_a_large_body_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
        head = "POST /cases HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
        connection.sendall(f"{head}\r\nContent-Length: {limits.BODY + 1}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_the_other_limits(server):
    endless = (b" " * limits.MB for _ in range(limits.BODY // limits.MB + 1))
    refused(
        server.http.post("/cases", content=endless, headers={"Content-Type": "application/json"}),
        413,
        "32 MB",
    )
    refused(
        server.http.post("/recommend/batch", json={"instances": [{}] * (limits.INSTANCES + 1)}),
        413,
        "instances",
    )
    refused(server.http.post("/cases", json=[assembly_case({})] * (limits.CASES + 1)), 413, str(limits.CASES))
    wide = {"name": "wide", "features": list(map(str, range(limits.FEATURES + 1)))}
    refused(server.http.post("/families", json=wide), 413, "features")
    job = {"budget": 1, "instances": [{"demand": [1, 1, 1]}]}
    for _ in range(limits.OPEN_JOBS):
        ok(server.http.post("/jobs", json=job))
    refused(server.http.post("/jobs", json=job), 409, "already queued")
