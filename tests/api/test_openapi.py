import os
import re
import subprocess

from tests.support.bases import ok
from tests.support.processes import COMMAND, Server


def example_body(document, media):
    schema = media["schema"]
    named = document["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], {})
    return media.get("example") or (schema.get("examples") or named["examples"])[0]


def test_every_example_succeeds_twice(server):
    document = ok(server.http.get("/openapi.json"))
    tried = []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if "{id}" in path or method == "delete":
                continue
            examples = {
                p["name"]: next(iter(p["examples"].values()))["value"]
                for p in operation.get("parameters", [])
                if p["in"] == "path"
            }
            body = {}
            for kind, media in list(operation.get("requestBody", {}).get("content", {}).items())[:1]:
                body = {
                    "json" if "json" in kind else "content": example_body(document, media),
                    "headers": {"Content-Type": kind},
                }
            server.wait("/readyz")
            for _ in range(2):
                response = server.http.request(method, path.format(**examples), **body)
                assert response.is_success, (path, response.text)
            tried.append(path)
    assert {"/recommend", "/cases", "/jobs", "/models", "/families/{name}"} <= set(tried)


def test_the_docs_page_needs_no_other_host(server):
    links = re.findall(r"""(?:src|href)=["']([^"']+)""", server.http.get("/docs").text)
    assert len(links) >= 2
    assert all(link.startswith("/") and server.http.get(link).is_success for link in links)


def test_schemathesis_finds_no_server_error_and_no_reply_that_breaks_the_schema(database, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    # A longer search: SCHEMATHESIS_EXAMPLES=100 SCHEMATHESIS_PHASES=examples,coverage,fuzzing,stateful
    examples, phases = (
        os.environ.get("SCHEMATHESIS_EXAMPLES", "8"),
        os.environ.get("SCHEMATHESIS_PHASES", "examples,coverage,fuzzing"),
    )
    with Server(database) as server:
        server.wait("/readyz")
        options = [
            "--checks",
            checks,
            "--max-examples",
            examples,
            "--phases",
            phases,
            "--seed",
            "1",
            "--suppress-health-check",
            "all",
        ]
        command = [
            COMMAND.with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
            *options,
            "--request-timeout",
            "120",
        ]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-6000:]
