"""The API's description, made from the same declarations that route it."""

import re
from dataclasses import dataclass
from typing import Any

import msgspec

from gm.web.api import idempotency
from gm.web.api.shapes import Error

JSON = "application/json"
NUMBERS = ("replay", "page", "limit")
REFUSALS = {
    "400": "The request cannot be read or met. Nothing was done.",
    "401": "The token is missing or revoked.",
    "403": "This token may not do that: it is the GM's, or does not open the console.",
    "404": "There is no such phase or mail, or no record yet.",
    "409": "The phase or the stamp that was named is not the present one. Nothing was done.",
    "422": "The Idempotency-Key was used for another request. Nothing was done.",
    "429": "The seat has sent too much press. Nothing was sent. Retry-After says how long to wait.",
}


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    summary: str
    gives: Any  # a shape, or a media type
    takes: Any = None
    query: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()


def document(operations: list[Operation], server: str) -> dict[str, Any]:
    named = [shape for op in operations for shape in (op.gives, op.takes)]
    shapes = [Error, *(shape for shape in named if isinstance(shape, type))]
    refs, schemas = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    content = {shape: {JSON: {"schema": ref}} for shape, ref in zip(shapes, refs, strict=True)}
    paths: dict[str, dict[str, Any]] = {}
    for op in operations:
        path = re.sub(r"<(\w+)>", r"{\1}", op.path)
        paths.setdefault(path, {})[op.method.lower()] = _operation(op, content)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Fogpost", "version": "1", "description": "A token plays one seat."},
        "servers": [{"url": server}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(op: Operation, content: dict[Any, Any]) -> dict[str, Any]:
    in_path = re.findall(r"<(\w+)>", op.path)
    places = dict.fromkeys(op.query, "query") | dict.fromkeys(in_path, "path")
    if "422" in op.refusals:
        places[idempotency.HEADER] = "header"
    refusals = sorted({"401", *op.refusals, *(["400"] if op.takes else [])})
    described = {
        "operationId": op.name,
        "summary": op.summary,
        "parameters": [
            {
                "name": name,
                "in": place,
                "required": place == "path",
                "schema": {"type": "integer" if name in NUMBERS else "string"},
            }
            for name, place in places.items()
        ],
        "responses": {
            "200": {"description": "Done.", "content": content.get(op.gives) or {op.gives: {}}},
            **{no: {"description": REFUSALS[no], "content": content[Error]} for no in refusals},
        },
    }
    body = {"requestBody": {"required": True, "content": content[op.takes]}} if op.takes else {}
    return described | body
