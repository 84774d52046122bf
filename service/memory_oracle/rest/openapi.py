"""What FastAPI's OpenAPI document lacks, and what code generators would misread in it."""

import json
from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from memory_oracle.base.errors import ErrorCode
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.rest.routes import route_of
from memory_oracle.schemas.base import INT32

Schema = dict[str, Any]

_FLIP_OR_POSITION = {
    "description": "A bare position is short for a flip with only that.",
    "anyOf": [{"type": "integer"}, {"$ref": "#/components/schemas/Flip"}],
}
_PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem document.",
    "required": ["type", "title", "status", "code", "detail", "field"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string", "enum": [code.label for code in ErrorCode]},
        "detail": {"type": "string", "description": "The field, the cause and the cure."},
        "field": {"type": ["string", "null"]},
    },
}


def complete_openapi(app: FastAPI, *, needs_key: bool, every_spelling: bool) -> None:
    """Without `every_spelling`, each field has one type, which every generator can express."""

    @cache
    def completed() -> Schema:
        document = get_openapi(
            title=app.title,
            version=app.version,
            description=app.description,
            servers=app.servers,
            routes=[route_of(operation) for operation in OPERATIONS],
        )
        document["security"] = [{"apiKey": []}] if needs_key else []
        components = document["components"]
        components["securitySchemes"] = {"apiKey": {"type": "http", "scheme": "bearer"}}
        schemas = components["schemas"]
        schemas["Problem"] = _PROBLEM
        for name, schema in schemas.items():
            _describe_defaults(schema)
            if not every_spelling:
                # A generator names its classes by titles, so no two may share one.
                schemas[name] = _plain(schema) | {"title": name.replace("-", "")}
        if not every_spelling:
            schemas["FlipOrPosition"] = _FLIP_OR_POSITION
        for operation in OPERATIONS:
            route = document["paths"][operation.path][operation.method.lower()]
            example = next(iter(operation.examples.values()), {})
            for parameter in route.get("parameters", ()):
                schema = _never_null(parameter["schema"])
                parameter["schema"] = schema if every_spelling else _plain(schema)
                if parameter["name"] in example:
                    parameter["example"] = example[parameter["name"]]
        return document

    app.openapi = completed  # type: ignore[method-assign]


def _plain(schema: Schema, *, may_be_null: bool = True, is_by_seat: bool = False) -> Schema:
    """The first form of each union, the usual spelling. Of items, only a seat's may be null."""
    plain = {name: value for name, value in schema.items() if name not in ("title", "anyOf")}
    if forms := schema.get("anyOf"):
        if forms == _FLIP_OR_POSITION["anyOf"]:
            return {"$ref": "#/components/schemas/FlipOrPosition"}
        plain = _plain(forms[0]) | plain
        if may_be_null and {"type": "null"} in forms:
            if "$ref" in plain:
                return {"anyOf": [{"$ref": plain.pop("$ref")}, {"type": "null"}]} | plain
            plain["type"] = [plain["type"], "null"]
        return plain
    if "items" in plain:
        plain["items"] = _plain(plain["items"], may_be_null=is_by_seat)
    if "properties" in plain:
        plain["properties"] = {
            name: _plain(each, is_by_seat=name in ("levels", "ratings"))
            for name, each in plain["properties"].items()
        }
    for bound in plain.keys() & {"minimum", "maximum"} if plain.get("type") == "integer" else ():
        # FastAPI writes bounds as floats, and a generator would too.
        if abs(limit := int(plain.pop(bound))) <= INT32:
            plain[bound] = limit
        else:
            plain["format"] = "int64"
    return plain


def _describe_defaults(schema: Schema) -> None:
    """Generators take a field with a `default` for a required one, so it is said in words."""
    for name, field in schema.get("properties", {}).items():
        default = field.pop("default", None)
        if default not in (None, []) and name not in schema.get("required", ()):
            field["description"] = (
                f"{field.get('description', '')} Default: `{json.dumps(default)}`.".strip()
            )


def _never_null(schema: Schema) -> Schema:
    """A parameter is left out instead."""
    forms = [form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"]
    return forms[0] if len(forms) == 1 else {"anyOf": forms}
