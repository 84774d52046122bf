"""Encoded answers to `move`, by the request's bytes. They cannot change within a process."""

from collections.abc import Iterable
from time import perf_counter

from memory_oracle.base.metrics import TABLE_HITS, count_request
from memory_oracle.operations.access import Access
from memory_oracle.operations.catalog import MOVE

MAX_BYTES = 8 * 2**20
MAX_REQUEST_BYTES = 128
OVERHEAD_BYTES = 300


class MoveCache:
    """For use on the event loop only. It starts afresh when full, as answers are cheap to make."""

    def __init__(self, transport: str, access: Access) -> None:
        self._transport = transport
        self._access = access
        self._hits = TABLE_HITS.labels("memory")
        self._answers: dict[bytes, bytes] = {}
        self._bytes = 0

    def get(self, request: bytes, headers: Iterable[tuple[bytes, bytes]]) -> bytes | None:
        """Counts the request if it answers it. A refusal is left to the runner."""
        started = perf_counter()
        answer = self._answers.get(request)
        if answer is None or not self._access.admits(headers):
            return None
        self._hits.inc()
        count_request(self._transport, MOVE.name, "ok", perf_counter() - started)
        return answer

    def put(self, request: bytes, answer: bytes) -> None:
        if len(request) > MAX_REQUEST_BYTES:
            return
        if self._bytes >= MAX_BYTES:
            self._answers, self._bytes = {}, 0
        self._answers[request] = answer
        self._bytes += len(answer) + OVERHEAD_BYTES
