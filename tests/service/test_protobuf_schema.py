"""The proto file and the shared models are written apart. This keeps them the same."""

import types
import typing

import pytest
from google.protobuf.descriptor import FieldDescriptor

from memory_oracle.grpc_api.server import METHODS, SERVICE
from memory_oracle.rest.routes import ROUTES

SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: bool,
    FieldDescriptor.CPPTYPE_INT32: int,
    FieldDescriptor.CPPTYPE_INT64: int,
    FieldDescriptor.CPPTYPE_DOUBLE: float,
    FieldDescriptor.CPPTYPE_STRING: str,
}


def unwrap(hint):
    """The plain type, and whether it may be None."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return unwrap(arguments[0])
    if origin in (typing.Union, types.UnionType):
        (only,) = (each for each in arguments if each is not types.NoneType)
        return unwrap(only)[0], True
    return (type(arguments[0]) if origin is typing.Literal else hint), False


def assert_same(message, model, *, is_request):
    if hasattr(model, "model_fields"):
        hints = {name: field.annotation for name, field in model.model_fields.items()}
    else:
        hints = typing.get_type_hints(model)
    assert set(message.fields_by_name) == set(hints), message.name
    for field in message.fields:
        kind, nullable = unwrap(hints[field.name])
        assert field.is_repeated == (typing.get_origin(kind) is list), field.full_name
        if field.is_repeated:
            kind = unwrap(typing.get_args(kind)[0])[0]
        elif is_request or nullable:
            assert field.has_presence, field.full_name
        if field.message_type:
            assert_same(field.message_type, kind, is_request=is_request)
        else:
            assert issubclass(kind, SCALARS[field.cpp_type]), field.full_name


@pytest.mark.parametrize("method", list(SERVICE.methods), ids=lambda method: method.name)
def test_names_types_and_presence_agree(method):
    operation = METHODS[method.name]
    assert_same(method.input_type, operation.request, is_request=True)
    assert_same(method.output_type, operation.answer, is_request=False)


def test_both_transports_offer_every_operation():
    assert {route.operation for route in ROUTES} == set(METHODS.values())
