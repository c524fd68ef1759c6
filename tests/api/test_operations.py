import json

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.bases import ROUTING, assembly_case, ok, recommended, routing_case, two_halves
from tests.support.processes import Server
from tests.support.waiting import until


def sample(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return sum(
        s.value
        for family in families
        for s in family.samples
        if s.name == name and labels.items() <= s.labels.items()
    )


def test_metrics_are_summed_over_api_processes_and_logs_carry_request_ids(sqlite):
    with Server(sqlite, "--workers", "2") as server:
        for number in range(40):
            ok(
                httpx.post(
                    f"{server.url}/cases",
                    json=assembly_case({}),
                    headers={"X-Request-ID": f"r{number}"},
                    verify=False,
                )
            )
        until(lambda: sample(server, "tunebase_requests_total", route="/cases", status="201") == 40)
        assert sample(server, "tunebase_cases", family="assembly") == 40
        lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
        assert {line["request_id"] for line in lines if line.get("path") == "/cases"} == {
            f"r{n}" for n in range(40)
        }
        assert server.http.get("/nowhere").headers["x-request-id"]


def test_one_process_learns_what_another_was_told(database):
    with Server(database) as writer, Server(database) as reader:
        ok(writer.http.post("/families", json=ROUTING))
        ok(writer.http.post("/cases", json=routing_case(10, "d", 20)))
        assert recommended(reader.http, 10, "nearest")["configuration"] == {"algorithm": "d"}
        ok(writer.http.post("/cases", json=two_halves()))
        for selector in ("nearest", "auto"):
            until(
                lambda name=selector: (
                    recommended(reader.http, 20, name, wait=False)["configuration"] == {"algorithm": "b"}
                )
            )
