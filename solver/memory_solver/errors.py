"""What the library raises."""

from enum import StrEnum
from typing import TypeVar

C = TypeVar("C", bound=StrEnum)


class InputError(ValueError):
    """The question cannot be answered as asked. The message gives the cause and the cure."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}")
        self.field = field
        self.message = message


class SetupError(InputError):
    """A deal, snapshot or flip that describes no playable game."""


class GameFinished(InputError):
    """There is no next flip to advise on."""


def quoted(text: str) -> str:
    """A user's text made short and printable, to be shown inside a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def choice(choices: type[C], given: str, field: str) -> C:
    """The member that a caller named, in any letter case."""
    try:
        return choices(str(given).lower())
    except ValueError:
        message = f"{quoted(str(given))} is not a choice; give one of {', '.join(choices)}"
        raise InputError(field, message) from None
