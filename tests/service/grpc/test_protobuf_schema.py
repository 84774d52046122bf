"""The proto file and the shared models are written apart. This keeps them the same."""

import pytest
from google.protobuf.descriptor import FieldDescriptor
from pydantic import TypeAdapter

from memory_oracle.grpc.server import SERVICE
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.schemas.answers import described
from memory_oracle.schemas.games import Game

METHODS = {operation.rpc: operation for operation in OPERATIONS}
SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_INT32: "integer",
    FieldDescriptor.CPPTYPE_INT64: "integer",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_STRING: "string",
    FieldDescriptor.CPPTYPE_MESSAGE: "object",
}


def forms(schema, definitions):
    """Each form that a JSON schema allows, by its type. The first of a type wins."""
    if "$ref" in schema:
        return forms(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" not in schema:
        return {schema["type"]: schema}
    return {k: v for each in schema["anyOf"][::-1] for k, v in forms(each, definitions).items()}


def assert_same(message, schema, definitions, *, is_request):
    properties = {name.lower(): each for name, each in schema["properties"].items()}
    assert set(message.fields_by_name) == set(properties), message.name
    for field in message.fields:
        allowed = forms(properties[field.name], definitions)
        assert field.is_repeated == ("array" in allowed), field.full_name
        if field.is_repeated:
            allowed = forms(allowed["array"]["items"], definitions)
        elif is_request or "null" in allowed:
            assert field.has_presence, field.full_name
        if field.name == "levels":  # Each is in a message of its own, so that it can be unset.
            field = field.message_type.fields_by_name["level"]
            assert field.has_presence
        assert SCALARS[field.cpp_type] in allowed, field.full_name
        if field.message_type:
            assert_same(field.message_type, allowed["object"], definitions, is_request=is_request)


@pytest.mark.parametrize("method", list(SERVICE.methods), ids=lambda method: method.name)
def test_names_types_and_presence_agree(method):
    operation = METHODS[method.name]
    for message, model, mode in (
        (method.input_type, operation.request, "validation"),
        (method.output_type, described(operation.answer), "serialization"),
    ):
        schema = TypeAdapter(model).json_schema(mode=mode)
        assert_same(message, schema, schema.get("$defs"), is_request=mode == "validation")


def test_both_transports_offer_every_operation():
    assert METHODS.keys() == set(SERVICE.methods_by_name)


def test_a_field_of_the_game_has_one_number_in_every_request():
    games = [each for each in OPERATIONS if issubclass(each.request, Game)]
    messages = [SERVICE.methods_by_name[each.rpc].input_type for each in games]
    for name in Game.model_fields.keys() - {"turn", "bots"}:
        assert len({message.fields_by_name[name].number for message in messages}) == 1, name
