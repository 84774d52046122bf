"""The entries' files in a folder that may also hold anyone else's, within a limit in bytes."""

import errno
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock

from memory_oracle.storage.envelope import HEADER_BYTES, name_in
from memory_oracle.storage.store import KEEP_SECONDS, is_record

BLOCK_BYTES = 4096
SWEEP_SECONDS = 3600


class Folder:
    def __init__(self, path: Path, max_bytes: int) -> None:
        self._path = path
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._allowance = 0
        """What this process may write before it sweeps again. A sweep looks at every file."""
        self._next_sweep = 0.0

    def file(self, name: str) -> Path:
        return self._path / f"{name.replace('/', '_')}.oracle"

    def write(self, name: str, entry: bytes) -> None:
        """Raises OSError unless the whole entry is in its file."""
        self._path.mkdir(parents=True, exist_ok=True)
        self._make_room(_in_blocks(len(entry)))
        draft = Path(f"{self.file(name)}.{uuid.uuid4().hex}")
        try:
            with draft.open("wb") as stream:
                stream.write(entry)
                if is_record(name):
                    stream.flush()
                    os.fsync(stream.fileno())
            draft.replace(self.file(name))
        finally:
            draft.unlink(missing_ok=True)

    def _make_room(self, size: int) -> None:
        with self._lock:
            free = shutil.disk_usage(self._path).free
            if size > min(self._allowance, free) or time.monotonic() > self._next_sweep:
                self._allowance = self._sweep(size)
                self._next_sweep = time.monotonic() + SWEEP_SECONDS
            self._allowance -= size

    def _sweep(self, size: int) -> int:
        """Drops what has expired, then the least recently used tables. Returns the allowance."""
        used, droppable = 0, []
        for file, name, status in self._own_files():
            if status.st_mtime < time.time() - KEEP_SECONDS:
                file.unlink(missing_ok=True)
                continue
            used += _in_blocks(status.st_size)
            if not is_record(name):
                droppable.append((status.st_mtime, _in_blocks(status.st_size), file))

        room = min(self._max_bytes - used, shutil.disk_usage(self._path).free)
        if size > room + sum(taken for _, taken, _ in droppable):
            raise OSError(errno.ENOSPC, "the disk is full, or CACHE_DIR_BYTES is reached")
        wanted = size + (used + room) // 32
        for _, taken, file in sorted(droppable):
            if room < wanted:
                file.unlink(missing_ok=True)
                room += taken
        return min(room, wanted)

    def _own_files(self) -> Iterator[tuple[Path, str, os.stat_result]]:
        """A file is ours if its own header gives it its name, or the name of a draft of it."""
        for file in self._path.glob("*.oracle*"):
            with suppress(OSError):
                if file.is_file() and not file.is_symlink():
                    with file.open("rb") as stream:
                        name = name_in(stream.read(HEADER_BYTES))
                    if name and re.sub(r"\.[0-9a-f]{32}$", "", file.name) == self.file(name).name:
                        yield file, name, file.stat()


def _in_blocks(size: int) -> int:
    return size + -size % BLOCK_BYTES
