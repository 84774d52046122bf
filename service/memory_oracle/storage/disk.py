"""The store without Redis: files in the user's cache folder."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memory_oracle.base.logs import log
from memory_oracle.base.settings import CACHE_DIR_BYTES
from memory_oracle.storage.folder import Folder
from memory_oracle.storage.store import OVERHEAD_BYTES, Store, StoreUnavailable, is_record
from memory_solver.bounded import BoundedCache

UNWRITTEN_BYTES = 96 * 2**20


class DiskStore(Store):
    """What the folder refuses stays in memory, but for a record that a client would come back for.

    A command has no clients: it shows its simulation at once.
    """

    tier = "disk"

    def __init__(
        self, folder: Path, max_bytes: int = CACHE_DIR_BYTES, *, has_clients: bool = True
    ) -> None:
        self.folder = folder.expanduser()
        self._files = Folder(self.folder, max_bytes)
        self._has_clients = has_clients
        self._unwritten: BoundedCache[str, bytes] = BoundedCache(
            UNWRITTEN_BYTES, lambda entry: len(entry) + OVERHEAD_BYTES
        )
        self._warned = False

    def has(self, name: str) -> bool:
        if (entry := self._unwritten.get(name)) is not None:
            return bool(entry)
        return os.path.isfile(self._use(name))  # noqa: PTH113 (Path's may raise)

    def delete(self, names: Sequence[str]) -> None:
        for name in names:
            self._unwritten.discard(name)
            try:
                self._files.file(name).unlink(missing_ok=True)
            except OSError:
                # Hides the file, or a corrupt one would be read and reported on every poll.
                self._unwritten.put(name, b"")

    def _get(self, names: Sequence[str]) -> list[bytes | None]:
        return [self._entry(name) for name in names]

    def _entry(self, name: str) -> bytes | None:
        if (entry := self._unwritten.get(name)) is not None:
            return entry or None
        with suppress(OSError):
            return self._use(name).read_bytes()
        return None

    def _use(self, name: str) -> Path:
        """A table's file has the time of its last use, and a record's that of its writing."""
        file = self._files.file(name)
        if not is_record(name):
            with suppress(OSError):
                os.utime(file)
        return file

    def _put(self, name: str, entry: bytes) -> None:
        try:
            self._files.write(name, entry)
            self._unwritten.discard(name)
        except OSError as error:
            if not self._warned:
                self._warned = True
                log.warning(
                    "the cache folder cannot be written; free space or set MEMORY_ORACLE_CACHE_DIR",
                    folder=str(self.folder),
                    cause=error.strerror,
                )
            if self._has_clients and is_record(name):
                reason = f"the cache folder cannot keep this simulation: {error.strerror}"
                raise StoreUnavailable(reason) from None
            self._unwritten.put(name, entry)
