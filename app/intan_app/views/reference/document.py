"""The OpenAPI document, with a summary and an example for each call."""

import json
from collections.abc import Iterator
from shlex import quote
from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI

JSON = "application/json"
Schema = dict[str, Any]


class DocumentedApi(FastAPI):
    def openapi(self) -> Schema:
        if self.openapi_schema:
            return self.openapi_schema
        document = super().openapi()
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                # A route's docstring gives both: its first sentence, and the rest.
                summary, _, rest = " ".join(operation.pop("description", "").split()).partition(". ")
                operation |= {"summary": summary.removesuffix("."), "description": rest}
                words = _curl(method.upper(), path, operation, document["components"]["schemas"])
                operation["x-codeSamples"] = [{"lang": "sh", "source": " \\\n  ".join(words)}]
        return document


def _curl(method: str, path: str, operation: Schema, schemas: dict[str, Schema]) -> Iterator[str]:
    """The lines of a command, made of the examples that the parameters and the body declare."""
    given = {each["name"]: (each["in"], each["schema"]) for each in operation.get("parameters", ())}
    path = path.format(**{name: _example(schema, 1) for name, (_place, schema) in given.items()})
    query = {
        name: _example(it) for name, (place, it) in given.items() if place == "query" and "examples" in it
    }
    options = " -OJ" if _is_file(operation) else "" if method == "GET" else f" -X {method}"
    yield f'curl{options} "$INTAN_URL{path}{"?" * bool(query)}{urlencode(query, doseq=True)}"'
    if "security" in operation:
        yield '-H "Authorization: Bearer $INTAN_TOKEN"'
    for media, body in operation.get("requestBody", {}).get("content", {}).items():
        model = schemas[body["schema"].get("anyOf", [body["schema"]])[0]["$ref"].rpartition("/")[2]]
        if media == JSON:
            yield f"-H 'Content-Type: {JSON}' -d {quote(json.dumps(_example(model)))}"
        else:
            yield f"-F file=@{_example(model['properties']['file'], 'table.csv')}"


def _is_file(operation: Schema) -> bool:
    """Whether the reply is one to save, when no format is asked for."""
    for parameter in operation.get("parameters", ()):
        if parameter["name"] == "format":
            return parameter["schema"]["default"] != "json"
    return JSON not in operation["responses"].get("200", {}).get("content", [JSON])


def _example(schema: Schema, default: Any = None) -> Any:
    return (schema.get("examples") or schema.get("enum") or [default])[0]
