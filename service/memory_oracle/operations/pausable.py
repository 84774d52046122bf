"""Plain code that can pause, and go on from there."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")


class _Spare(threading.local):
    """A greenlet belongs to the thread that made it. Making one maps memory, which is slow."""

    greenlet: "greenlet | None" = None


_spare = _Spare()


class Pausable(Generic[T]):
    """One call of a function. Resume and drop it in one thread."""

    result: T

    def __init__(self, function: Callable[[], T]) -> None:
        self._function = function
        self._greenlet: greenlet | None = None

    def resume(self, reply: Any = None) -> Any:
        """Starts it, or has `pause` return the reply. Returns why it paused, or None at its end."""
        if self._greenlet is None:
            self._greenlet, _spare.greenlet = _spare.greenlet or _new_greenlet(), None
            reply = self._call
        why = self._greenlet.switch(reply)
        if why is None:
            self._greenlet, _spare.greenlet = None, self._greenlet
        return why

    def drop(self) -> None:
        """Unwinds a function that has paused, which frees what it holds."""
        if self._greenlet is not None:
            self._greenlet.throw()

    def _call(self) -> None:
        self.result = self._function()


def pause(why: Any) -> Any:
    caller = getcurrent().parent
    assert caller is not None
    return caller.switch(why)


def _new_greenlet() -> greenlet:
    def call_one_after_another() -> None:
        while True:
            pause(None)()

    waiting = greenlet(call_one_after_another)
    waiting.switch()
    return waiting
