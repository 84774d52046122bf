"""Plain code that can pause, and go on from there."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from greenlet import getcurrent, greenlet


class Finished(NamedTuple):
    result: Any


class _Spare(threading.local):
    """A greenlet belongs to the thread that made it. Making one maps memory, which is slow."""

    greenlet: "greenlet | None" = None


_spare = _Spare()


class Pausable:
    """One call of a function. Start, resume and drop it in the same thread."""

    _greenlet: greenlet | None = None

    def start(self, function: Callable[[], Any]) -> Any:
        """Returns what the function passes to `pause`, or else `Finished`."""
        self._greenlet, _spare.greenlet = _spare.greenlet, None
        if self._greenlet is None:
            self._greenlet = greenlet(_call_one_after_another)
            self._greenlet.switch()
        return self.resume(function)

    def resume(self, reply: Any) -> Any:
        """`pause` returns this reply."""
        assert self._greenlet is not None
        said = self._greenlet.switch(reply)
        if isinstance(said, Finished):
            self._greenlet.switch()
            self._greenlet, _spare.greenlet = None, self._greenlet
        return said

    def drop(self) -> None:
        """Unwinds a function that has paused, which frees what it holds."""
        if self._greenlet is not None:
            self._greenlet.throw()


def pause(why: Any) -> Any:
    caller = getcurrent().parent
    assert caller is not None
    return caller.switch(why)


def _call_one_after_another() -> None:
    # With no variables, so that it holds nothing of a request while it waits for the next.
    while True:
        pause(Finished(pause(None)()))
