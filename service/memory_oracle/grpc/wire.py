"""Counts the items of a protobuf message's lists on the wire, before any is built."""

from collections import Counter
from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.schemas.limits import most_items
from memory_oracle.schemas.sizes import check_items, too_many_items

HARMLESS_BYTES = 8 * 1024
"""A message of this size cannot hold enough items to matter."""
SHORT_BYTES = 32
"""A part of this size, such as a flip, is not worth looking into."""
MAX_REPEATS = 16
"""Protobuf lets a single field occur again, and merges what it finds."""

VARINT, FIXED64, LENGTH_DELIMITED, FIXED32 = 0, 1, 2, 5


def check_lists(message: Descriptor, wire: bytes) -> None:
    if len(wire) > HARMLESS_BYTES:
        _count(message, wire, "", 0)


def _count(message: Descriptor, wire: bytes, path: str, items: int) -> int:
    """Adds this message's items to those so far."""
    counts: Counter[int] = Counter()
    for number, start, end in _fields(wire):
        field = message.fields_by_number.get(number)
        if field is None:
            raise unknown_field(message, number)
        counts[number] += 1
        if not field.is_repeated and counts[number] > MAX_REPEATS:
            raise DecodeError
        if counts[number] > most_items(field.name):
            raise too_many_items(path + field.name)
        check_items(items := items + field.is_repeated)
        if end - start > SHORT_BYTES and field.message_type:
            items = _count(field.message_type, wire[start:end], f"{path}{field.name}.", items)
    return items


def unknown_field(message: Descriptor, number: int) -> Problem:
    """Dropping a newer client's field would answer a different question."""
    cause = f"this server knows no field number {number}; leave it unset"
    return Problem(ErrorCode.INVALID_REQUEST, cause, message.name)


def _fields(wire: bytes) -> Iterator[tuple[int, int, int]]:
    """Each field's number, and where its value starts and ends."""
    end = 0
    while end < len(wire):
        tag, start = _varint(wire, end)
        number, kind = divmod(tag, 8)
        if kind == LENGTH_DELIMITED:
            length, start = _varint(wire, start)
            end = start + length
        elif kind == VARINT:
            end = _varint(wire, start)[1]
        elif kind in (FIXED64, FIXED32):
            end = start + (8 if kind == FIXED64 else 4)
        else:
            raise DecodeError
        yield number, start, end


def _varint(wire: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    value = 0
    for index, byte in enumerate(wire[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise DecodeError
