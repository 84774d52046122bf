"""Field types and base classes: forgiving where that is safe, strict where it is not."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

from memory_oracle.schemas.limits import most_items
from memory_solver.errors import plain_name
from memory_solver.players.style import LEVEL_BESIDE_M, TOP_LEVEL

INT32 = 2**31 - 1
INT64 = 2**63 - 1

_PERFECT_RECALL = ("", "null", "inf", "infinity", "perfect", float("inf"))
_SYNONYMS = {"column": "col"}


def refusal(message: str, name: str | None = None) -> PydanticCustomError:
    """An error in our own words, about the value being read or about its field `name`."""
    context = {"message": message}
    if name is not None:
        context["name"] = name if name.isprintable() and 0 < len(name) <= 40 else ascii(name[:40])
    return PydanticCustomError("refused", "{message}", context)


def too_many(limit: int, **name: str) -> PydanticCustomError:
    return PydanticCustomError("too_long", "too many items", {"max_length": limit, **name})


def _not_a_bool(value: Any, wanted: Any = "int_type") -> Any:
    # pydantic would read true as 1.
    if isinstance(value, bool):
        raise PydanticCustomError(wanted, "not a number")
    return value


def _capacity(value: Any) -> Any:
    written = value.strip().lower() if isinstance(value, str) else value
    return None if written in _PERFECT_RECALL else _not_a_bool(value)


def any_spelling(choices: type[StrEnum]) -> BeforeValidator:
    """Reads rankColour and RANK_COLOR as rank_color."""
    members = {plain_name(member): member for member in choices}

    def read(value: Any) -> Any:
        short_text = isinstance(value, str) and len(value) <= 100
        return members.get(plain_name(value), value) if short_text else value

    return BeforeValidator(read)


def plain_or(plain: Any, forgiving: Callable[[list[Any]], Any]) -> Callable[[Any], Any]:
    """Reads a list. One that is written plainly is checked in compiled code.

    For 200 flips that takes 0.02 ms instead of 1.6, which is more than the rest of the request.
    """
    check = TypeAdapter(Annotated[list[plain], Field(fail_fast=True)]).validator.validate_python

    def read(value: Any) -> Any:
        if not isinstance(value, list):
            raise PydanticCustomError("list_type", "not a list")
        try:
            return check(value, strict=True)
        except ValidationError:
            pass
        return forgiving(value)

    return read


def list_reader(item: Any) -> Callable[[Any], Any]:
    return TypeAdapter(Annotated[list[item], Field(fail_fast=True)]).validate_python


NotABool = BeforeValidator(_not_a_bool)
NoBoolAsFloat = BeforeValidator(lambda value: _not_a_bool(value, "float_type"))
FailFast = Field(fail_fast=True)

Int32 = Annotated[int, Field(ge=-INT32, le=INT32)]
Whole = Annotated[Int32, NotABool]
Seed = Annotated[int, Field(ge=-INT64, le=INT64), NotABool]
_Keys = Annotated[int, Field(ge=0, le=INT32)]
LevelOrNull = Annotated[float, Field(ge=0, le=TOP_LEVEL), NoBoolAsFloat] | None
Level = Annotated[
    LevelOrNull,
    Field(description="Instead of `M`: from 0, who forgets every card, to 10, the oracle."),
]
Capacity = Annotated[
    _Keys | None,
    BeforeValidator(_capacity, json_schema_input_type=_Keys | Literal["inf"] | None),
    Field(
        alias="M",
        description="How many keys a player remembers. Left out, it is perfect recall.",
    ),
]


def is_none(value: object) -> bool:
    return value is None


class Answer(BaseModel):
    model_config = ConfigDict(
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Request(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        json_schema_serialization_defaults_required=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )
    cure_for_too_much: ClassVar[str] = "send a snapshot as start, and fewer events"

    @property
    def runs_in_a_thread(self) -> bool:
        """Play-outs do. Compiled code cannot pause, but in a thread it lets other requests run."""
        return False

    @property
    def least_steps(self) -> int:
        """The work that it takes for certain, and that its operation's budget does not see."""
        return 0

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        """Reads names in any spelling, and null as left out. Refuses a list before its items."""
        if not isinstance(given, dict):
            return given
        if not given.keys() <= _names(cls):
            given = _respelled(given, field_names(cls))
        fields = {}
        for name, value in given.items():
            if type(value) is list and len(value) > most_items(name):
                raise too_many(most_items(name), name=name)
            # A generated client may send an empty list for one that was never set.
            if value is not None and not (name in ("board", "deck", "sides") and value == []):
                fields[name] = value
        # Checked here too, since M = inf will be read as if it had been left out.
        if "level" in fields and "M" in fields:
            raise refusal(LEVEL_BESIDE_M, "level")
        return fields


@cache
def field_names(model: Any) -> dict[str, str]:
    """Each field's name in a request, by its plain form."""
    names = (field.alias or name for name, field in model.model_fields.items())
    return {plain_name(name): name for name in names}


@cache
def _names(model: Any) -> frozenset[str]:
    return frozenset(field_names(model).values())


def _respelled(given: dict[str, Any], known: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in given.items():
        plain = plain_name(written[:100])
        name = known.get(_SYNONYMS.get(plain, plain))
        if name is None:
            raise refusal(f"there is no such field; use {', '.join(known.values())}", written)
        earlier = fields.setdefault(name, value)
        if earlier != value and (name != "M" or str(_capacity(earlier)) != str(_capacity(value))):
            raise refusal("it is given in two spellings that disagree; give one of them", name)
    return fields
