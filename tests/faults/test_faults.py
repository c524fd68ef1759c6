import json
import socket

import httpx
import pytest

from tests.faults.chaos import chaos
from tests.support.bases import ROUTING, assembly_case, ok, recommended, refused, routing_case, two_halves
from tests.support.postgres import Postgres, programs
from tests.support.processes import Server
from tests.support.waiting import until


@pytest.fixture
def killable(needs):
    needs(programs(), "PostgreSQL's server programs")


def test_kill_9_loses_nothing_and_doubles_nothing(killable):
    assert chaos(rounds=6)["cases"] > 0


def test_recommendations_outlast_the_database_and_all_recovers(killable):
    with Postgres(durable=True) as postgres, Server(postgres.new_database()) as server:
        ok(server.http.post("/families", json=ROUTING))
        ok(server.http.post("/cases", json=two_halves()))
        recommended(server.http, 10)
        server.wait("/readyz")
        postgres.kill()
        for selector in ("auto", "nearest", "family-best"):
            assert recommended(server.http, 10, selector, wait=False)["configuration"]["algorithm"] in "bc"
        response = server.http.post("/cases", json=routing_case(500, "d", 1))
        refused(response, 503, "database")
        assert int(response.headers["retry-after"]) > 0
        until(lambda: ok(server.http.get("/readyz")) == {"ready": True, "database": False})
        assert "tunebase_database_up 0" in server.http.get("/metrics").text
        postgres.start()
        ok(server.http.post("/cases", json=routing_case(500, "d", 1)))
        assert recommended(server.http, 500, "nearest", wait=False)["configuration"] == {"algorithm": "d"}


def test_sigterm_lets_a_request_under_way_finish(sqlite):
    body = json.dumps(assembly_case({})).encode()
    head = f"POST /cases HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with (
        Server(sqlite) as server,
        socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection,
    ):
        connection.sendall(f"{head}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        until(lambda: _refuses(server))
        connection.sendall(body)
        assert connection.recv(100).startswith(b"HTTP/1.1 201")


def _refuses(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) != 0
