"""Asks about a game, whose document comes from a file and from flags."""

from collections.abc import Iterable
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.settings import load_settings
from memory_oracle.cli.asking import local_context
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.operations.operation import A, Operation
from memory_oracle.schemas.base import field_names
from memory_oracle.schemas.games import SetUpWithPlayers
from memory_oracle.schemas.limits import MAX_BODY_BYTES
from memory_oracle.schemas.parsing import one_value_each, parse, read_json
from memory_oracle.schemas.questions import RatedGame
from memory_oracle.schemas.sizes import check_size
from memory_solver.errors import plain_name


def ask(operation: Operation[Any, A], document: Any) -> A:
    load_settings()  # They say where compiled code is kept.
    return operation.run(parse(operation.request, document), local_context())


def read_document(file: str) -> Any:
    try:
        with open(0 if file == "-" else file, "rb") as stream:  # noqa: PTH123
            body = stream.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        message = f"cannot read {file!r}: {error.strerror}; give a JSON file, or - for stdin"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "FILE") from None
    check_size(len(body))
    return read_json(body)


def with_flags(document: Any, **flags: Any) -> Any:
    """Flags that were given replace the document's fields."""
    if not isinstance(document, dict):
        return document
    given = {name: value for name, value in flags.items() if value is not None}
    # Any of these replaces whichever of them the document has.
    strengths = {"M", "level", "rating"}
    return without_fields(document, [*given, *(strengths if strengths & {*given} else ())]) | given


def for_request(request: Any, document: Any) -> Any:
    """One file serves every game command, so fields that only another takes are ignored."""
    requests: list[Any] = [RatedGame, *(each.request for each in OPERATIONS)]
    others = (field_names(each) for each in requests if issubclass(each, SetUpWithPlayers))
    return without_fields(document, set().union(*others) - field_names(request).keys())


def without_fields(document: Any, names: Iterable[str]) -> Any:
    """In whichever spelling the document has them."""
    if not isinstance(document, dict):
        return document
    dropped = set(map(plain_name, names))
    return {name: value for name, value in document.items() if plain_name(name) not in dropped}


def read_player(text: str, flag: str) -> dict[str, Any]:
    """A strategy and its settings, such as margin,M=7."""
    parts = (part.rpartition("=") for part in text.split(",") if part.strip())
    settings = [(name.strip() or "strategy", value) for name, _, value in parts]
    for name, value in settings:
        if name == "strategy" and value.strip().isdigit():
            raise Problem(
                ErrorCode.INVALID_REQUEST, f"a number needs a name; write M={value}", flag
            )
    return one_value_each(settings)
