"""From a client's bytes to a checked request, or to a problem that names the field."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.schemas.limits import MAX_CARDS, MAX_ITEMS
from memory_oracle.schemas.sizes import check_brackets, check_nested_lists
from memory_solver.errors import quoted

R = TypeVar("R", bound=BaseModel)

_CURES = {
    "greater_than_equal": "{given} is too small; give {ge} or more",
    "less_than_equal": "{given} is too large; give {le} or less",
    "enum": "{given} is not a choice; give {expected}",
    "missing": "this field is required; add it",
    "too_long": "there are too many items; send at most {max_length}",
    "string_too_long": "the text is too long; use at most {max_length} characters",
    "string_unicode": "the text is not valid Unicode; remove the lone surrogate",
    "string_type": "{given} does not fit; give a string",
    "finite_number": "{given} does not fit; give a finite number",
    "int": "{given} does not fit; give a whole number",
    "float": "{given} does not fit; give a number",
    "bool": "{given} does not fit; give true or false",
    "list": "{given} does not fit; give a list",
    "model": "{given} does not fit; give a JSON object",
    "refused": "{message}",
    "no_deal": "{message}",
}
_CODES = {
    "too_long": ErrorCode.TOO_LARGE,
    "string_too_long": ErrorCode.TOO_LARGE,
    "no_deal": ErrorCode.INVALID_SETUP,
}
_NUMBERED_PLAYERS = "players are numbered from 0 in turn order, so give a number, not a name"
_MILLISECONDS = "give milliseconds, such as Date.parse's"
_CURES_BY_FIELD = {
    ("players", "int"): "give the number of players; they are numbered from 0",
    ("player", "int"): _NUMBERED_PLAYERS,
    ("left", "int"): _NUMBERED_PLAYERS,
    ("scores", "list"): "give a list with each player's score, in turn order",
    ("at_ms", "float"): _MILLISECONDS,
    ("last_miss_at_ms", "float"): _MILLISECONDS,
    ("size", "int"): "give the number of cards; the length of a row is columns",
    ("position", "int"): 'give a whole number from 0, or a flip such as {{"row": 0, "col": 1}}',
    ("board", "list"): "give a JSON list of keys or of rows, not CSV or other text",
    ("games", "list"): "give a list of games",
    ("rating", "model"): "give an object with level, low and high, as rate does",
    ("ratings", "model"): "give level, low and high, as rate does; a certain level goes in levels",
    ("ratings", "list"): "give a list with a rating or null for each seat",
    ("duds", "list"): "give a list of faces",
}
"""For values of the wrong type that real games are known to send."""


def read_json(body: bytes) -> Any:
    """Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    check_brackets(body)
    try:
        document = json.loads(body, object_pairs_hook=_object)
        if len(body) > MAX_ITEMS:
            check_nested_lists(document)
        return document
    except json.JSONDecodeError as error:
        cause = _syntax_error(error)
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not UTF-8"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError:
        cause = "a number has too many digits"
    cure = "send one JSON object in UTF-8, not CSV or other text"
    raise Problem(ErrorCode.MALFORMED_BODY, f"{cause}; {cure}", "body")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(pairs) > MAX_CARDS:
        raise Problem(ErrorCode.TOO_LARGE, "an object has too many fields; send known ones", "body")
    return one_value_each(pairs)


def _syntax_error(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "it is empty"
    before, found = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 1]
    cause = error.msg.removesuffix(" at")
    if found in ("/", "#"):
        cause = "JSON has no comments, but one starts"
    elif found in ("}", "]") and before.endswith(","):
        cause = "JSON has no trailing comma, but there is one before the bracket"
    elif cause == "Expecting value" and found:
        cause = f"{quoted(found)} starts no JSON value"
    return f"{cause} at line {error.lineno}, column {error.colno}"


def one_value_each(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A name given twice with different values asks two questions."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) is not value and fields[name] != value:
            message = "it is given twice, with different values; give it once"
            raise Problem(ErrorCode.INVALID_REQUEST, message, quoted(name).strip("'"))
    return fields


def parse(model: type[R], document: Any) -> R:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise _problem(error.errors()[0]) from None


def _problem(error: ErrorDetails) -> Problem:
    kind, context = error["type"], error.get("ctx", {})
    path = [*error["loc"], *([context["name"]] if "name" in context else [])]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    wanted = kind.split("_")[0]
    cure = _CURES.get(kind) or _CURES.get(wanted)
    name = next((part for part in reversed(path) if isinstance(part, str)), "")
    if (name, wanted) in _CURES_BY_FIELD:
        cure = "{given} does not fit; " + _CURES_BY_FIELD[name, wanted]
    details = {
        name: _shown(each) if type(each) is float else each for name, each in context.items()
    }
    message = cure.format(given=_shown(error["input"]), **details) if cure else error["msg"]
    code = _CODES.get(kind, ErrorCode.INVALID_REQUEST)
    return Problem(code, message, field.removeprefix(".") or "body")


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return quoted(value) if isinstance(value, str) else json.dumps(value).removesuffix(".0")[:40]
