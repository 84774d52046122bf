"""Standard output that is written in full or fails loudly, whichever library prints to it."""

import errno
import io
import os
import sys
import time
from typing import Any, TextIO

from memory_oracle.base.errors import OutputError


class _WholeWrites(io.RawIOBase):
    """Python's own unbuffered stream drops the rest of a write that was cut short."""

    def __init__(self, stream: TextIO | None, *, essential: bool) -> None:
        self._raw: Any = stream and getattr(stream.buffer, "raw", stream.buffer)
        self._essential = essential

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._raw is not None and self._raw.isatty()

    def fileno(self) -> int:
        return super().fileno() if self._raw is None else int(self._raw.fileno())

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        try:
            while rest:
                if self._raw is None:
                    raise OSError(errno.EBADF, os.strerror(errno.EBADF))
                written = self._raw.write(rest)
                if written is None:  # A non-blocking pipe is full.
                    time.sleep(0.01)
                rest = rest[written or 0 :]
        except OSError as error:
            if self._essential:
                raise OutputError(f"cannot write the output: {error.strerror}") from None
        return len(data)


def guard_output() -> None:
    """A message that cannot be written to standard error must not change the exit code."""
    sys.stdout = _guarded(sys.stdout, essential=True)
    sys.stderr = _guarded(sys.stderr, essential=False)


def _guarded(stream: TextIO | None, *, essential: bool) -> TextIO:
    raw: Any = _WholeWrites(stream, essential=essential)
    encoding = stream.encoding if stream else "utf-8"
    # A card may have a name that the console's encoding lacks.
    return io.TextIOWrapper(raw, encoding, errors="backslashreplace", write_through=True)
