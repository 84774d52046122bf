"""An answer is defined once, as a type of the library. Its JSON and its schema follow from that."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import cache
from itertools import pairwise
from types import UnionType
from typing import Annotated, Any, NotRequired, get_args, get_origin, get_type_hints

from pydantic import Field
from typing_extensions import TypedDict

import memory_solver as solver
from memory_oracle.schemas.ratings import Rating
from memory_solver.game.cards import Face

_API_NAMES = {
    solver.Advice: "AdviseAnswer",
    solver.Forecast: "ForecastAnswer",
    solver.Par: "ParAnswer",
    solver.Peeked: "Peek",
    solver.Preview: "KnownPreview",
    solver.Played: "PlayAnswer",
    solver.Rated: "RateAnswer",
    solver.Review: "ReviewAnswer",
    solver.Seen: "KnownCard",
    solver.Snapshot: "State",
    solver.Verdict: "ValidateAnswer",
}
_API_TYPES: dict[type, dict[str, Any]] = {
    solver.Par: {"samples": NotRequired[list[str]]},
    # These may be left out of a snapshot that an app wrote, but ours have them.
    solver.Peeked: {"turn": int},
    solver.Snapshot: {
        "never_seen": int,
        "last_miss_seen_before": bool,
        "previews": NotRequired[list[solver.Preview]],
    },
    solver.Verdict: {"legal": bool},
}
"""The fields that the API adds to the library's, or promises more about."""

Converter = Callable[[Any], Any]


def as_json(answer: Any) -> Any:
    """As dicts and lists. Any answer that is not the library's is a model, and stays one."""
    kind: Any = type(answer)
    convert = _converter(kind)
    return convert(answer) if convert else answer


def described(kind: Any) -> Any:
    """The type of `as_json`'s result, with its fields' docstrings, for pydantic to describe."""
    if kind is solver.Rating:  # So that a generated client can send one back as it came.
        return Rating
    if _is_record(kind):
        return _typed_dict(kind)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is NotRequired:
        return NotRequired[described(parts[0])]
    if origin in (list, Sequence):
        return list[described(parts[0])]  # type: ignore[misc]
    if origin is UnionType:
        return str if kind == Face else described(parts[0]) | parts[1]
    return kind


@cache
def _converter(kind: Any) -> Converter | None:
    """None for a value that is fit for JSON as it is."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is None:
        return _record_converter(kind) if _is_record(kind) else None
    if (each := _converter(parts[0])) is None:
        return None
    if origin in (UnionType, NotRequired):
        return lambda value: value and each(value)
    return _QUICK_LISTS.get(parts[0]) or (lambda items: list(map(each, items)))


# Every turn of a game sends hundreds of these, and a dict display is four times as quick.
_QUICK_LISTS: dict[type, Converter] = {
    solver.Attempt: lambda items: [
        {"player": a, "positions": b, "matched": c} for a, b, c in items
    ],
    solver.Seen: lambda items: [{"position": a, "card": b} for a, b in items],
    solver.Percentile: lambda items: [{"percent": a, "attempts": b} for a, b in items],
    solver.Within: lambda items: [{"attempts": a, "chance": b} for a, b in items],
}


def _record_converter(kind: type) -> Converter:
    fields = _fields(kind)
    is_a_dataclass, added = is_dataclass(kind), fields.keys() - get_type_hints(kind).keys()
    nested = [(name, each) for name, hint in fields.items() if (each := _converter(hint))]
    optional = [name for name, hint in fields.items() if get_origin(hint) is NotRequired]
    if not (is_a_dataclass or added or nested or optional):
        return kind._asdict  # type: ignore[attr-defined,no-any-return]

    def convert(record: Any) -> Any:
        plain = vars(record).copy() if is_a_dataclass else record._asdict()
        for name in added:
            plain = {name: getattr(record, name), **plain}
        for name, each in nested:
            plain[name] = each(plain[name])
        for name in optional:
            if not plain[name]:
                del plain[name]
        return plain["verdict"] | {"played": plain["flips"]} if kind is solver.Played else plain

    return convert


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def _fields(kind: type) -> dict[str, Any]:
    own, ours = get_type_hints(kind), _API_TYPES.get(kind, {})
    return {name: ours[name] for name in ours if name not in own} | own | ours


def _described_fields(kind: type) -> dict[str, Any]:
    docs = {
        ast.unparse(field.target): " ".join(ast.literal_eval(after.value).split())
        for record in filter(_is_record, kind.__mro__)
        for field, after in pairwise(_definition(record).body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }
    return {
        name: Annotated[described(hint), Field(description=_for_json(docs.get(name)))]
        for name, hint in _fields(kind).items()
    }


def _for_json(words: str | None) -> str | None:
    return words and words.replace(". None", ". Null").replace("None", "null")


@cache
def _typed_dict(kind: type) -> Any:
    fields = _described_fields(kind)
    if kind is solver.Played:
        fields = _described_fields(solver.Verdict) | {"played": fields["flips"]}
    typed = TypedDict(_API_NAMES.get(kind, kind.__name__), fields)  # type: ignore[misc]
    # Not `__doc__`, which Python fills in for a record that has none.
    typed.__doc__ = ast.get_docstring(_definition(kind))
    return typed


def _definition(kind: type) -> Any:
    return ast.parse(inspect.getsource(kind)).body[0]
