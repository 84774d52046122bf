"""Measures a request before it is read, so that refusing a huge one costs little."""

import json
import re
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.schemas.limits import (
    MAX_BODY_BYTES,
    MAX_CARDS,
    MAX_ITEMS,
    MAX_JSON_CONTAINERS,
    most_items,
)
from memory_solver.errors import plain_name

WORTH_COUNTING_BYTES = 128 * 1024
MANY_FIELDS = 120_000

_UP_TO_A_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)
_NAME_BEFORE_BRACKET = re.compile(r'"(\w{1,40})"\s*:\s*.$', re.ASCII)


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Problem(
            ErrorCode.TOO_LARGE,
            f"it is over {MAX_BODY_BYTES} bytes; send a snapshot as start, and fewer flips",
            "body",
        )


def too_many_items(path: str) -> Problem:
    limit = most_items(path.rpartition(".")[2])
    return Problem(ErrorCode.TOO_LARGE, f"there are too many items; send at most {limit}", path)


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        message = f"its lists hold over {MAX_ITEMS} items between them; send fewer"
        raise Problem(ErrorCode.TOO_LARGE, message, "body")


def check_nested_lists(document: Any) -> None:
    """Many lists that are each within their limit would still take seconds to read."""
    count, containers = 0, [(document, "")]
    while containers:
        container, name = containers.pop()
        if type(container) is dict:
            containers += [
                (v, plain_name(k[:100])) for k, v in container.items() if type(v) in (dict, list)
            ]
        # A list past its own limit will be refused by name.
        elif type(container) is list and len(container) <= most_items(name):
            check_items(count := count + len(container))
            containers += [(item, "") for item in container if type(item) in (dict, list)]


def steps_to_read_json(body: bytes) -> int:
    """About how many microseconds it may take."""
    if len(body) > WORTH_COUNTING_BYTES:
        return 2 * len(body)
    # An object costs three plain items, and text that may need normalising one for each byte.
    items = body.count(b",") + 2 * body.count(b"{") + 2 * body.count(b"\\")
    if not body.isascii():
        items += len(body) - len(body.decode("ascii", "ignore"))
    return 2 * items + len(body) // 16


def check_containers(body: bytes) -> None:
    """Refuses JSON with a million lists, objects or fields, which would take 100 MiB to parse."""
    if len(body) <= MAX_JSON_CONTAINERS or (
        sum(map(body.count, b"[{")) <= MAX_JSON_CONTAINERS and body.count(b":") <= MANY_FIELDS
    ):
        return
    # These signs may be inside strings, so now they are counted properly.
    text = body.decode(json.detect_encoding(body), "replace")
    still_open: list[int] = []
    opened = at = 0
    while found := _UP_TO_A_BRACKET.match(text, at):
        in_an_object = still_open and text[still_open[-1] - 1] == "{"
        if in_an_object and text.count(":", at, found.end()) > MAX_CARDS:
            raise Problem(
                ErrorCode.TOO_LARGE, "an object has too many fields; send known ones", "body"
            )
        at = found.end()
        if found[1] in "]}":
            del still_open[-1:]
            continue
        still_open.append(at)
        opened += 1
        if len(still_open) > 1000:
            return  # The parser will refuse it as nested too deeply.
        if opened > MAX_JSON_CONTAINERS:
            names = (_NAME_BEFORE_BRACKET.search(text, end - 100, end) for end in still_open[:3])
            raise too_many_items(".".join(name[1] for name in names if name) or "body")
