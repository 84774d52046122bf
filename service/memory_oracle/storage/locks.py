"""Keeps processes that share a cache folder from doing the same work at the same time."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

LOCKS = "memory-oracle.locks"
WAIT_SECONDS = 60
TABLE_LOCKS = 1024
"""Tables share this many lock files, since a lock file cannot be deleted safely."""


@contextmanager
def solving(folder: Path, name: str) -> Iterator[None]:
    path = folder / LOCKS / str(zlib.crc32(name.encode()) % TABLE_LOCKS)
    with ExitStack() as stack:
        # The holder may be frozen. After the wait, the table is simply solved twice.
        with suppress(OSError):
            stack.enter_context(FileLock(path, timeout=WAIT_SECONDS))
        yield


def once_for_all(folder: Path, name: str, prepare: Callable[[], None]) -> None:
    """Prepares, unless another process is doing so: then it waits for that one instead."""
    lock = FileLock(folder / LOCKS / name)
    try:
        with lock.acquire(timeout=0):
            prepare()
    except OSError:
        with suppress(OSError), lock.acquire(timeout=WAIT_SECONDS):
            pass
