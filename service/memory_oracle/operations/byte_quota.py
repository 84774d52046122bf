"""A bound on the bytes of the requests in hand. Once read, a body takes eight times its size."""

from memory_oracle.base.errors import Problem

SMALL_BYTES = 32 * 1024
"""An ordinary game's call is smaller. It counts only while it waits for a table."""
BYTES_FOR_WAITING = 8 * 1024
FOR_LARGE_REQUESTS = 16 * 2**20
FOR_ALL = 24 * 2**20
"""So large requests cannot keep small ones from waiting."""


class ByteQuota:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self.used = 0


class Reservation:
    """One request's share of the quota."""

    def __init__(self, quota: ByteQuota) -> None:
        self._quota = quota
        self._size = self._held = 0

    def check(self, size: int) -> None:
        """Refuses at once a body of this size, if it would not fit now."""
        if size > SMALL_BYTES and self._quota.used - self._held + size > FOR_LARGE_REQUESTS:
            raise Problem.queue_full("large requests")

    def grow_to(self, size: int) -> None:
        self._size = size
        if size > SMALL_BYTES:
            self.check(size)
            self._hold(size)

    def wait(self) -> None:
        if not self._held:
            if self._quota.used >= FOR_ALL:
                raise Problem.queue_full("requests")
            self._hold(self._size + BYTES_FOR_WAITING)

    def leave(self) -> None:
        self._hold(0)

    def _hold(self, size: int) -> None:
        self._quota.used += size - self._held
        self._held = size
