"""What the two stores share: nothing is returned before it has passed its check."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from memory_oracle.logs import log
from memory_oracle.metrics import CORRUPT_ENTRIES
from memory_oracle.storage.envelope import CorruptEntry, seal, unseal

KEEP_SECONDS = 30 * 24 * 3600


class StoreUnavailable(Exception):
    """The store cannot be used just now. The message is fit for a client to read."""


class Store(ABC):
    """Named payloads, each kept for KEEP_SECONDS after it was written."""

    tier: str

    def read(self, name: str) -> bytes | None:
        return self.read_many([name])[0]

    def read_many(self, names: Sequence[str]) -> list[bytes | None]:
        return [
            None if entry is None else self._checked(name, entry)
            for name, entry in zip(names, self._get(names), strict=True)
        ]

    def write(self, name: str, payload: bytes) -> None:
        self._put(name, seal(name, payload))

    def _checked(self, name: str, entry: bytes) -> bytes | None:
        try:
            return unseal(name, entry)
        except CorruptEntry as error:
            CORRUPT_ENTRIES.inc()
            log.warning("dropping a corrupt entry", name=name, tier=self.tier, cause=str(error))
            self.delete([name])
            return None

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether something is stored under this name, without fetching or checking it."""

    @abstractmethod
    def delete(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    def _get(self, names: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    def _put(self, name: str, entry: bytes) -> None: ...
