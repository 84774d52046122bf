"""What the library raises."""

import math
import re
from collections.abc import Mapping
from enum import StrEnum
from numbers import Real
from typing import Any, TypeVar

C = TypeVar("C", bound=StrEnum)


class InputError(ValueError):
    """The question cannot be answered as asked. The message gives the cause and the cure."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}")
        self.field = field
        self.message = message

    def within(self, field: str) -> "InputError":
        """The same error about a part of that field, such as bots[1].level."""
        return type(self)(f"{field}.{self.field}", self.message)


class SetupError(InputError):
    """A deal, snapshot or flip that describes no playable game."""


class GameFinished(InputError):
    """There is no next flip to advise on."""


class TooMuchWork(InputError):
    """The question needs more than its budget."""


def required(given: Mapping[str, Any], name: str, place: str = "") -> Any:
    if name not in given:
        raise InputError(place + name, "this field is required; add it")
    return given[name]


def quoted(text: str) -> str:
    """A user's text made short and printable, to be shown inside a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def plain_name(name: str) -> str:
    """One form for rank_color, rankColour and "Rank Color"."""
    return re.sub(r"[\s_-]", "", name.lower()).replace("colour", "color")


def choice(choices: type[C], given: str, field: str) -> C:
    """The member that a caller named, in any letter case and with any joining of its words."""
    if type(given) is choices:
        return given
    for member in choices:
        if plain_name(member) == plain_name(str(given)):
            return member
    message = f"{quoted(str(given))} is not a choice; give one of {', '.join(choices)}"
    raise InputError(field, message)


def number(given: Any, field: str, least: float = -math.inf) -> float:
    """A caller's number, refused unless it is finite and at least `least`."""
    if not isinstance(given, int) and not (
        isinstance(given, float | Real) and math.isfinite(given)
    ):
        raise InputError(field, f"{_shown(given)} does not fit; give a finite number")
    if given < least:
        raise InputError(field, f"{given} is too small; give {least} or more")
    return given  # type: ignore[return-value]


def whole(given: Any, field: str, least: float = -math.inf) -> int:
    """A caller's whole number, as an int: 7.0 and numpy's 7 will do, but not 7.5."""
    if type(given) is int and given >= least:
        return given
    if type(given) is not int and not (isinstance(given, Real) and float(given).is_integer()):
        raise InputError(field, f"{_shown(given)} does not fit; give a whole number")
    return int(number(given, field, least))


def _shown(given: object) -> str:
    return quoted(given) if isinstance(given, str) else repr(given)[:40]
