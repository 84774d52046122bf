"""Field types and base classes: forgiving where that is safe, strict where it is not."""

from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from memory_oracle.limits import most_items

INT32 = 2**31 - 1
INT64 = 2**63 - 1


def _not_a_bool(value: Any) -> Any:
    # pydantic would read true as 1.
    if isinstance(value, bool):
        raise PydanticCustomError("int_type", "not a number")
    return value


def _choice(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _capacity(value: Any) -> Any:
    return (
        None
        if _choice(value) in ("", "null", "inf", "infinity", float("inf"))
        else _not_a_bool(value)
    )


NotABool = BeforeValidator(_not_a_bool)
AnyCase = BeforeValidator(_choice)

Whole = Annotated[int, Field(ge=-INT32, le=INT32), NotABool]
Seed = Annotated[int, Field(ge=-INT64, le=INT64), NotABool]
Capacity = Annotated[
    Annotated[int, Field(ge=0, le=INT32)] | None,
    BeforeValidator(_capacity),
    Field(
        alias="M",
        description="How many keys a player remembers. None, empty, `null` or `inf` is perfect "
        "recall. `m` works too.",
    ),
]


def is_none(value: object) -> bool:
    return value is None


class Answer(BaseModel):
    model_config = ConfigDict(
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )


class Request(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        """Reads `m` as `M` and null as left out, and refuses unknown fields and long lists."""
        if not isinstance(given, dict):
            return given
        known = _names(cls)
        if "m" in given and "M" in known:
            given = dict(given)
            small = given.pop("m")
            if str(_capacity(given.setdefault("M", small))) != str(_capacity(small)):
                raise _refusal("M", "M and m are one field, but they disagree; give one of them")
        for name, value in given.items():
            if name not in known:
                raise _refusal(name, f"there is no such field; use {', '.join(known)}")
            if type(value) is list and len(value) > most_items(name):
                context = {"name": name, "max_length": most_items(name)}
                raise PydanticCustomError("too_long", "too many items", context)
        return {name: value for name, value in given.items() if value is not None}


@cache
def _names(model: type[BaseModel]) -> dict[str, None]:
    return dict.fromkeys(field.alias or name for name, field in model.model_fields.items())


def _refusal(name: str, message: str) -> PydanticCustomError:
    printable = name if name.isprintable() and 0 < len(name) <= 40 else ascii(name[:40])
    return PydanticCustomError("refused", "{message}", {"name": printable, "message": message})
