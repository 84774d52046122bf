"""Cards' faces, and lists with an item for each cell of the board."""

import unicodedata
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from memory_oracle.schemas.base import Int32, NotABool, list_reader, plain_or, refusal, too_many
from memory_oracle.schemas.limits import MAX_CARDS, MAX_KEY_LENGTH

# Unicode's normal form joins at most four characters into one, and splits one into at most three.
_SURELY_TOO_LONG = 4 * MAX_KEY_LENGTH
_SURELY_SHORT = MAX_KEY_LENGTH // 3


def _face(value: Any) -> Any:
    if isinstance(value, dict):
        raise refusal(
            "this is a card object; send only the key that it matches by, such as its pairId"
        )
    if type(value) not in (str, int):
        raise refusal("a card is a string or a whole number; give one of those")
    text = str(value)
    # The limit applies to the normal form, which is what a snapshot sends back. Normalising takes
    # quadratic time, so text that is far too long is refused as it is.
    return text if len(text) > _SURELY_TOO_LONG else unicodedata.normalize("NFC", text)


def _flat_or_in_rows(cell: Any) -> Callable[[list[Any]], Any]:
    read_flat, read_rows = (
        list_reader(cell),
        list_reader(Annotated[list[cell], Field(fail_fast=True)]),
    )

    def read(cells: list[Any]) -> Any:
        if not (cells and isinstance(cells[0], list)):
            return read_flat(cells)
        if sum(len(row) for row in cells if isinstance(row, list)) > MAX_CARDS:
            raise too_many(MAX_CARDS)
        return read_rows(cells)

    return read


FaceText = Annotated[str, Field(max_length=MAX_KEY_LENGTH)]
Face = Annotated[FaceText, BeforeValidator(_face, json_schema_input_type=FaceText | int)]
PlainFace = Annotated[str, Field(min_length=1, max_length=_SURELY_SHORT)] | Int32

Board = Annotated[
    list[Any],
    PlainValidator(
        plain_or(PlainFace | None, _flat_or_in_rows(Face | None)),
        json_schema_input_type=list[Face | None] | list[list[Face | None]],
    ),
    WithJsonSchema({"type": "array", "items": {"type": "string"}}, mode="serialization"),
]
_Side = Annotated[int, Field(ge=0, le=1)]
Sides = Annotated[
    list[Any],
    PlainValidator(
        plain_or(_Side, _flat_or_in_rows(Annotated[_Side, NotABool] | None)),
        json_schema_input_type=list[_Side | None] | list[list[_Side | None]],
    ),
    WithJsonSchema({"type": "array", "items": {"type": "integer"}}, mode="serialization"),
]


def flattened(cells: list[Any]) -> list[Any]:
    return list(chain.from_iterable(cells)) if cells and type(cells[0]) is list else cells
