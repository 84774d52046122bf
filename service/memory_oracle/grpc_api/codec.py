"""Protobuf to the shared models and back. The fields have the same names, so no list is needed."""

from typing import Any

from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from memory_oracle.errors import Code, Problem
from memory_oracle.schemas.base import Answer


def decode(message_type: type[Message], wire: bytes) -> dict[str, Any]:
    try:
        return _fields(message_type.FromString(wire))
    except DecodeError:
        message = f"it is not a {message_type.DESCRIPTOR.name}; send that message"
        raise Problem(Code.MALFORMED_BODY, message, "body") from None


def encode(message_type: type[Message], answer: Answer) -> bytes:
    return message_type(**answer.model_dump(by_alias=False)).SerializeToString()


def _fields(message: Message) -> dict[str, Any]:
    # Dropping a newer client's field would answer a different question.
    if unknown := UnknownFieldSet(message):
        raise Problem(
            Code.INVALID_REQUEST,
            f"this server knows no field number {unknown[0].field_number}; leave it unset",
            message.DESCRIPTOR.name,
        )
    fields = {}
    for field, value in message.ListFields():
        if field.is_repeated:
            value = [_fields(item) for item in value] if field.message_type else list(value)
        elif field.message_type:
            value = _fields(value)
        fields[field.name] = value
    return fields
