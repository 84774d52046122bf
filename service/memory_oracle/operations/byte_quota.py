"""A bound on the bytes of the requests in hand. Once read, a body takes eight times its size."""

from asyncio import Timeout

from memory_oracle.base.errors import Problem

SMALL_BYTES = 32 * 1024
"""An ordinary game's call is smaller. It counts only while it waits."""
BYTES_FOR_WAITING = 8 * 1024
FOR_LARGE_REQUESTS = 16 * 2**20
FOR_ALL = 24 * 2**20
"""So large requests cannot keep small ones from waiting."""


class ByteQuota:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self.used = 0
        self.unfinished: dict[Reservation, Timeout] = {}
        """The large bodies that are still arriving, the longest silent first."""


class Reservation:
    """One request's share of the quota."""

    def __init__(self, quota: ByteQuota) -> None:
        self._quota = quota
        self._size = self._held = 0

    def grow_to(self, size: int, upload: Timeout | None = None) -> None:
        """With more to come, give the `upload`. It is ended if another request needs its bytes."""
        self._size = size
        if size <= SMALL_BYTES:
            return
        unfinished = self._quota.unfinished
        unfinished.pop(self, None)
        most_for_others = FOR_LARGE_REQUESTS - size + self._held
        if self._quota.used - sum(each._held for each in unfinished) > most_for_others:
            raise Problem.queue_full("large requests")
        while self._quota.used > most_for_others:
            longest_silent, its_upload = next(iter(unfinished.items()))
            its_upload.reschedule(0)
            longest_silent.release()
        self._hold(size)
        if upload and upload.when() is None:
            unfinished[self] = upload

    def wait(self, bytes_built: int = 0) -> None:
        """`bytes_built` is the size of a body that would take as much memory as its games do."""
        size = max(self._size, min(bytes_built, FOR_LARGE_REQUESTS // 2))
        if size > max(self._held, SMALL_BYTES):
            self.grow_to(size)
        elif not self._held:
            if self._quota.used >= FOR_ALL:
                raise Problem.queue_full("requests")
            self._hold(size + BYTES_FOR_WAITING)

    def release(self) -> None:
        if self._held:
            self._quota.unfinished.pop(self, None)
            self._hold(0)

    def _hold(self, size: int) -> None:
        self._quota.used += size - self._held
        self._held = size
