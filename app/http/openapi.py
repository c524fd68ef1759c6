"""Adds to the OpenAPI document what every route shares: tokens and problem details."""

from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from app.http.replies import PROBLEM, Problem


def complete_openapi(app: FastAPI) -> None:
    generate = app.openapi

    def completed() -> dict[str, Any]:
        document = generate()
        components = document["components"]
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        components["schemas"]["Problem"] = TypeAdapter(Problem).json_schema()
        for unused in ("HTTPValidationError", "ValidationError"):
            components["schemas"].pop(unused, None)
        content = {PROBLEM: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for operation in (each for path in document["paths"].values() for each in path.values()):
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = {
                "description": "Refused, with the field and the fix.",
                "content": content,
            }
            operation["responses"]["503"] = {"description": "Not available for now.", "content": content}
            if operation.get("x-role"):
                operation["security"] = [{"token": []}, {}]
        return document

    app.openapi = completed  # type: ignore[method-assign]
