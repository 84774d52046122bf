"""The store without Redis: files in the user's cache folder."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from memory_oracle.base.logs import log
from memory_oracle.storage.bounded import BoundedCache
from memory_oracle.storage.store import KEEP_SECONDS, Store

SUFFIX = ".oracle"
SWEEP_SECONDS = 3600
LOCK_SECONDS = 60
UNWRITTEN_BYTES = 96 * 2**20
OVERHEAD_BYTES = 300


class _Unwritten(NamedTuple):
    """A write or a deletion that the folder refused. It holds until the file changes."""

    entry: bytes | None
    file_version: tuple[int, int] | None


class DiskStore(Store):
    """What cannot be written is kept in memory, so a read-only folder costs only a warning."""

    tier = "disk"

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser()
        self._unwritten: BoundedCache[str, _Unwritten] = BoundedCache(
            UNWRITTEN_BYTES, lambda change: len(change.entry or b"") + OVERHEAD_BYTES
        )
        self._warned = False
        self._next_sweep = time.monotonic()

    def has(self, name: str) -> bool:
        change = self._change_in_memory(name)
        return (change.entry if change else self._file_version(name)) is not None

    def delete(self, names: Sequence[str]) -> None:
        for name in names:
            self._unwritten.discard(name)
            with suppress(OSError):
                self._path(name).unlink()
            if version := self._file_version(name):
                # Or a corrupt file would be read, and reported, on every poll.
                self._unwritten.put(name, _Unwritten(None, version))

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """Keeps processes that share the folder from solving the same thing at the same time."""
        with ExitStack() as stack:
            # The holder may be frozen. After the timeout, the thing is simply solved twice.
            with suppress(OSError):
                stack.enter_context(FileLock(f"{self._path(name)}.lock", timeout=LOCK_SECONDS))
            yield

    def once_for_all(self, name: str, prepare: Callable[[], None]) -> None:
        """Prepares, unless another process is doing so: then it waits for that one instead."""
        try:
            with FileLock(f"{self._path(name)}.lock", timeout=0):
                prepare()
        except OSError:
            with self.locked(name):
                pass

    def _drop_expired(self) -> None:
        self._next_sweep = time.monotonic() + SWEEP_SECONDS
        with suppress(OSError):
            for path in self.folder.glob(f"*{SUFFIX}*"):
                if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                    path.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / (name.replace("/", "_") + SUFFIX)

    def _file_version(self, name: str) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._path(name).stat()
            return status.st_ino, status.st_mtime_ns
        return None

    def _change_in_memory(self, name: str) -> _Unwritten | None:
        """Unless a file has been written since, by this process or another."""
        change = self._unwritten.get(name)
        if change and self._file_version(name) in (None, change.file_version):
            return change
        return None

    def _get(self, names: Sequence[str]) -> list[bytes | None]:
        return [self._entry(name) for name in names]

    def _entry(self, name: str) -> bytes | None:
        if change := self._change_in_memory(name):
            return change.entry
        with suppress(OSError):
            return self._path(name).read_bytes()
        return None

    def _put(self, name: str, entry: bytes) -> None:
        if time.monotonic() >= self._next_sweep:
            self._drop_expired()
        draft = Path(f"{self._path(name)}.{uuid.uuid4().hex}")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(entry)
            draft.replace(self._path(name))
            self._unwritten.discard(name)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            self._unwritten.put(name, _Unwritten(entry, self._file_version(name)))
            if not self._warned:
                self._warned = True
                log.warning(
                    "the cache folder cannot be written, so nothing outlives this process; "
                    "set MEMORY_ORACLE_CACHE_DIR",
                    folder=str(self.folder),
                    cause=error.strerror,
                )
