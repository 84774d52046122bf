"""What FastAPI's OpenAPI document lacks, and what code generators would misread in it."""

import json
from functools import cache
from typing import Any

from fastapi import FastAPI

from memory_oracle.base.errors import ErrorCode
from memory_oracle.operations.catalog import OPERATIONS

Schema = dict[str, Any]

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


def complete_openapi(app: FastAPI, *, needs_key: bool) -> None:
    build = app.openapi

    @cache
    def completed() -> Schema:
        document = build()
        document["security"] = [{"apiKey": []}] if needs_key else []
        components = document["components"]
        components["securitySchemes"] = {"apiKey": {"type": "http", "scheme": "bearer"}}
        components["schemas"]["Problem"] = _PROBLEM
        for schema in components["schemas"].values():
            _describe_defaults(schema)
        for operation in OPERATIONS:
            described = document["paths"][operation.path][operation.method.lower()]
            example = next(iter(operation.examples.values()), {})
            for parameter in described.get("parameters", ()):
                parameter["schema"] = _never_null(parameter["schema"])
                if parameter["name"] in example:
                    parameter["example"] = example[parameter["name"]]
        return document

    app.openapi = completed  # type: ignore[method-assign]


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
