"""What the two stores share: nothing is returned before it has passed its check."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from memory_oracle.base.logs import log
from memory_oracle.base.metrics import CORRUPT_ENTRIES
from memory_oracle.storage.envelope import CorruptEntry, OtherFormat, seal, unseal

T = TypeVar("T")

KEEP_SECONDS = 30 * 24 * 3600
OVERHEAD_BYTES = 500
"""About what an entry in memory takes beyond its own bytes."""
RECORDS = "simulation/"


def is_record(name: str) -> bool:
    """A record is kept for KEEP_SECONDS, or refused. Anything else can be worked out again."""
    return name.startswith(RECORDS)


class StoreUnavailable(Exception):
    """The store cannot be used just now. The message is fit for a client to read."""


class Store(ABC):
    """Named payloads, of which all but the records give way when room is short."""

    tier: str

    def read(self, name: str, decode: Callable[[bytes], T]) -> T | None:
        return self.read_many({name: decode})[0]

    def read_many(self, decoders: Mapping[str, Callable[[bytes], T]]) -> list[T | None]:
        """For what can be worked out again: an entry that cannot be decoded is dropped."""
        entries = self._get(list(decoders))
        return [
            self._decoded(name, entry, decode, drop_on=(ValueError,))
            for (name, decode), entry in zip(decoders.items(), entries, strict=True)
        ]

    def read_record(self, name: str, decode: Callable[[bytes], T]) -> T | None:
        """For what users have stored. Only damage is dropped: another format raises OtherFormat."""
        try:
            return self._decoded(name, self._get([name])[0], decode, drop_on=(CorruptEntry,))
        except ValueError as error:
            raise OtherFormat(name) from error

    def write(self, name: str, payload: bytes) -> None:
        self._put(name, seal(name, payload))

    def _decoded(
        self,
        name: str,
        entry: bytes | None,
        decode: Callable[[bytes], T],
        drop_on: tuple[type[Exception], ...],
    ) -> T | None:
        try:
            return None if entry is None else decode(unseal(name, entry))
        except drop_on as error:
            CORRUPT_ENTRIES.inc()
            cause = str(error)[:200]
            log.warning("dropping a corrupt entry", name=name, tier=self.tier, cause=cause)
            self.delete([name])
            return None

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether something is stored under this name, unchecked. Asking counts as a use."""

    @abstractmethod
    def delete(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    def _get(self, names: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    def _put(self, name: str, entry: bytes) -> None: ...
