"""Measures a request before it is read, so that refusing a huge one costs little."""

import re
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.schemas.limits import MAX_BODY_BYTES, MAX_ITEMS, most_items
from memory_solver.errors import plain_name

WORTH_COUNTING_BYTES = 128 * 1024
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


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


def check_brackets(body: bytes) -> None:
    """Parsing millions of lists would stop every thread for a second, and take 200 MiB."""
    if body.count(b"[") > MAX_ITEMS:
        check_items(_JSON_STRING.sub(b"", body).count(b"["))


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
