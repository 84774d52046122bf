"""Turns whatever went wrong into a Problem, and counts every request."""

import traceback
from time import perf_counter
from types import TracebackType

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.logs import log
from memory_oracle.base.metrics import count_request
from memory_oracle.storage.store import StoreUnavailable
from memory_solver import InputError


class CountedRequest:
    """Wraps the handling of one request. Only a Problem comes out of it."""

    __slots__ = ("_operation", "_started", "_transport")

    def __init__(self, transport: str, operation: str) -> None:
        self._transport = transport
        self._operation = operation

    def __enter__(self) -> None:
        self._started = perf_counter()

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self._count("ok")
        elif isinstance(error, Exception):
            problem = as_problem(error)
            self._count(problem.code.label)
            # A traceback's frames refer to the error in turn. Left to the cycle collector, they
            # would keep the request's body, which may be megabytes.
            traceback.clear_frames(trace)
            try:
                raise problem from None
            finally:
                del problem, error

    def _count(self, outcome: str) -> None:
        count_request(self._transport, self._operation, outcome, perf_counter() - self._started)


def as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, InputError):
        return Problem.of(error)
    if isinstance(error, StoreUnavailable):
        return Problem(ErrorCode.STORE_UNAVAILABLE, f"{error}; try again shortly")
    log.error("a request failed unexpectedly", exc_info=error)
    return Problem(ErrorCode.INTERNAL, "the service has a bug; its log has the details")
