"""Protobuf to the shared models and back. The fields have the same names, so no list is needed."""

from typing import Any

from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.grpc.wire import check_lists, unknown_field
from memory_oracle.schemas.base import Answer


def decode(message_type: type[Message], wire: bytes) -> dict[str, Any]:
    try:
        check_lists(message_type.DESCRIPTOR, wire)  # type: ignore[arg-type]
        return _fields(message_type.FromString(wire))
    except DecodeError:
        message = f"it is not a {message_type.DESCRIPTOR.name}; send that message"
        raise Problem(ErrorCode.MALFORMED_BODY, message, "body") from None


def encode(message_type: type[Message], answer: Answer | dict[str, Any]) -> bytes:
    fields = answer.model_dump(by_alias=False) if isinstance(answer, Answer) else answer
    if "levels" in fields:
        fields = fields | {"levels": [{"level": level} for level in fields["levels"]]}
        fields["ratings"] = [rating or {} for rating in fields["ratings"]]
    return message_type(**fields).SerializeToString()


def _fields(message: Message) -> dict[str, Any]:
    if unknown := UnknownFieldSet(message):
        raise unknown_field(message.DESCRIPTOR, unknown[0].field_number)  # type: ignore[arg-type]
    fields = {}
    for field, value in message.ListFields():
        if field.is_repeated:
            value = [_fields(item) for item in value] if field.message_type else list(value)
        elif field.message_type:
            value = _fields(value)
        fields[field.name] = value
    if "levels" in fields:
        # A list of numbers can have no gaps, so each level is a message.
        fields["levels"] = [seat.get("level") for seat in fields["levels"]]
    return fields
