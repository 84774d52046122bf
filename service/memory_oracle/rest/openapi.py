"""The OpenAPI document, from the same models that check the requests."""

import json
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from memory_oracle.base.errors import ErrorCode
from memory_oracle.rest.endpoints import FORMATS
from memory_oracle.rest.replies import JSON, PROBLEM_JSON
from memory_oracle.rest.routes import ROUTES, Route

Schema = dict[str, Any]

_REFUSALS = {
    401: "The API key is missing or wrong.",
    404: "There is no such thing.",
    409: "A newer release wrote this simulation, and this one cannot read it.",
    413: "The request is past a limit on size.",
    422: "The request cannot be answered as it stands.",
    503: "Not yet: ask again after `Retry-After` seconds.",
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


def openapi_document(*, needs_key: bool, prefix: str = "") -> Schema:
    models: list[tuple[Any, JsonSchemaMode]] = []
    for route in ROUTES:
        models += [
            (route.operation.request, "validation"),
            (route.operation.answer, "serialization"),
        ]
    refs, definitions = TypeAdapter.json_schemas(
        [(model, mode, TypeAdapter(model)) for model, mode in models],
        ref_template="#/components/schemas/{model}",
    )
    schemas = definitions["$defs"] | {"Problem": _PROBLEM}

    paths = {}
    for route in ROUTES:
        request = refs[route.operation.request, "validation"]
        operation: Schema = {
            "operationId": route.operation.name,
            "summary": route.summary,
            "responses": _responses(route, refs[route.operation.answer, "serialization"]),
        }
        if route.method == "GET":
            fields = schemas.pop(route.operation.request.__name__)
            operation["parameters"] = _parameters(route, fields)
        else:
            examples = {name: {"value": body} for name, body in route.examples.items()}
            content = {JSON: {"schema": request, "examples": examples}}
            operation["requestBody"] = {"required": True, "content": content}
        paths[route.path] = {route.method.lower(): operation}

    for schema in schemas.values():
        _describe_defaults(schema)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Memory Oracle",
            "version": version("memory-oracle"),
            "description": "A tablebase for the card game Memory. It keeps no games: "
            f"every request carries all that it needs. [Play the game]({prefix}/).",
        },
        "servers": [{"url": prefix or "/"}],
        "paths": paths,
        "security": [{"apiKey": []}] if needs_key else [],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }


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


def _parameters(route: Route, fields: Schema) -> list[Schema]:
    example = next(iter(route.examples.values()), {})
    properties = dict(fields["properties"])
    if route.offers_csv:
        properties["format"] = {"type": "string", "enum": list(FORMATS), "default": FORMATS[0]}
    return [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in route.path else "query",
            "required": name in fields["required"],
            "description": schema.pop("description", ""),
            "schema": _never_null(schema),
        }
        | ({"example": example[name]} if name in example else {})
        for name, schema in properties.items()
    ]


def _responses(route: Route, answer: Schema) -> Schema:
    content: Schema = {JSON: {"schema": answer}}
    if route.offers_csv:
        content["text/csv"] = {"schema": {"type": "string"}}
    responses: Schema = {
        "202" if route.creates else "200": {"description": "The answer.", "content": content}
    }
    if route.cacheable:
        responses["304"] = {"description": "The answer still has the tag in `If-None-Match`."}
    problem = {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for status, description in _REFUSALS.items():
        responses[str(status)] = {"description": description, "content": problem}
    return responses


if __name__ == "__main__":
    print(json.dumps(openapi_document(needs_key=False)))
