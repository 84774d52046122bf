"""The store without Redis: files in the user's cache folder."""

import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from memory_oracle.logs import log
from memory_oracle.storage.bounded import BoundedCache
from memory_oracle.storage.store import KEEP_SECONDS, Store

SUFFIX = ".oracle"
SWEEP_SECONDS = 3600
UNWRITTEN_BYTES = 96 * 2**20


class DiskStore(Store):
    """What cannot be written is kept in memory, so a read-only folder costs only a warning."""

    tier = "disk"

    def __init__(self, folder: Path) -> None:
        self._folder = folder.expanduser()
        self._unwritten: BoundedCache[str, bytes] = BoundedCache(UNWRITTEN_BYTES, len)
        self._undeletable: set[str] = set()
        self._warned = False
        self._next_sweep = time.monotonic()

    def has(self, name: str) -> bool:
        return self._unwritten.get(name) is not None or self._has_file(name)

    def delete(self, names: Sequence[str]) -> None:
        for name in names:
            with suppress(OSError):
                self._path(name).unlink()
            if self._has_file(name):
                # Or a corrupt file would be read, and reported, on every poll.
                self._undeletable.add(name)

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """Keeps processes that share the folder from solving the same thing at the same time."""
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(FileLock(f"{self._path(name)}.lock"))
            yield

    def _drop_expired(self) -> None:
        self._next_sweep = time.monotonic() + SWEEP_SECONDS
        with suppress(OSError):
            for path in self._folder.glob(f"*{SUFFIX}*"):
                if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                    path.unlink()

    def _path(self, name: str) -> Path:
        return self._folder / (name.replace("/", "_") + SUFFIX)

    def _get(self, names: Sequence[str]) -> list[bytes | None]:
        return [self._unwritten.get(name) or self._file(name) for name in names]

    def _has_file(self, name: str) -> bool:
        with suppress(OSError):
            return name not in self._undeletable and self._path(name).exists()
        return False

    def _file(self, name: str) -> bytes | None:
        with suppress(OSError):
            return None if name in self._undeletable else self._path(name).read_bytes()
        return None

    def _put(self, name: str, entry: bytes) -> None:
        if time.monotonic() >= self._next_sweep:
            self._drop_expired()
        draft = Path(f"{self._path(name)}.{uuid.uuid4().hex}")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(entry)
            draft.replace(self._path(name))
            self._undeletable.discard(name)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            self._unwritten.put(name, entry)
            if not self._warned:
                self._warned = True
                log.warning(
                    "the cache folder cannot be written, so nothing outlives this process; "
                    "set MEMORY_ORACLE_CACHE_DIR",
                    folder=str(self._folder),
                    cause=error.strerror,
                )
