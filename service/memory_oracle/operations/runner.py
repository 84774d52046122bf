"""The one way to run an operation: check the key, find a lane, wait for tables, and count.

A request starts in the fastest lane that its size allows. If it takes longer than that lane
permits, it starts again in the next. So short work never queues behind long work.
"""

import asyncio
import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from time import monotonic, thread_time
from typing import Any, Generic, TypeVar

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.operations.access import Access
from memory_oracle.operations.operation import Context, Operation
from memory_oracle.operations.outcomes import CountedRequest
from memory_oracle.schemas.limits import MAX_STEPS, MAX_TABLE_ROWS
from memory_oracle.schemas.parsing import parse
from memory_oracle.simulations.runs import Simulations
from memory_oracle.tables.cache import NotLoaded, TableCache
from memory_solver.budget import Budget
from memory_solver.models.spec import Spec

T = TypeVar("T")

PLACES = 16
"""How many requests may be in the short lane, and how many in the long one."""


class Lane(IntEnum):
    QUICK = 0
    """On the event loop. Each of the others has threads of its own."""
    SHORT = 1
    LONG = 2
    STORE = 3
    """For little work that waits for Redis or the disk."""

    @classmethod
    def for_steps(cls, steps: float) -> "Lane":
        return next(lane for lane, most in _MICROSECONDS.items() if steps <= most)


_MICROSECONDS = {Lane.QUICK: 2_000, Lane.SHORT: 100_000, Lane.LONG: math.inf, Lane.STORE: math.inf}
"""The processor time that a request may take in each lane."""


class Call(ABC, Generic[T]):
    """One request as its transport has it. T is the encoded answer."""

    transport: str
    operation: Operation[Any, Any]
    headers: Iterable[tuple[bytes, bytes]]

    @abstractmethod
    async def receive(self) -> int:
        """Takes in the whole request. Returns about how many steps decoding it will take."""

    @abstractmethod
    def decode(self) -> Any: ...

    @abstractmethod
    def encode(self, answer: Any) -> T: ...

    @abstractmethod
    def cancel_on_hang_up(self) -> None:
        """From now on, the task that answers must be cancelled if the client leaves."""


class Runner:
    def __init__(self, tables: TableCache, simulations: Simulations, access: Access) -> None:
        self.access = access
        self.ready = True
        """The one health state that both transports report."""
        self._tables = tables
        self._simulations = simulations
        # One thread each: Python runs one at a time, so more would only slow the event loop.
        self._pools = {
            Lane.SHORT: ThreadPool("short requests", threads=1, places=PLACES),
            Lane.LONG: ThreadPool("long requests", threads=1, places=PLACES),
            Lane.STORE: ThreadPool("simulation requests", threads=4, places=64),
        }
        self._answering: set[Any] = set()
        self._why_cancelled = ErrorCode.CANCELLED, "the caller left; try again"

    @property
    def busy(self) -> bool:
        return bool(self._answering)

    async def answer(self, call: Call[T]) -> T:
        """Raises only Problem. Cancel it to stop the work, or to keep it from starting."""
        with CountedRequest(call.transport, call.operation.name):
            self.access.check(call.headers)
            self._answering.add(task := asyncio.current_task())
            try:
                return await self._finish(_Work(call, await call.receive()))
            except asyncio.CancelledError:
                raise Problem(*self._why_cancelled) from None
            finally:
                self._answering.remove(task)

    def give_up(self) -> None:
        """Refuses every request that is still in hand."""
        self._why_cancelled = ErrorCode.SHUTTING_DOWN, "this front end is stopping; try again"
        for task in self._answering:
            task.cancel()

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    async def _finish(self, work: "_Work[T]") -> T:
        asked_at = monotonic()
        run = partial(work.run, self._tables, self._simulations)
        try:
            while True:
                try:
                    if work.lane is Lane.QUICK:
                        return run()
                    work.call.cancel_on_hang_up()
                    return await self._pools[work.lane].run(run)
                except _WrongLane:
                    continue
                except NotLoaded as missing:
                    spec = missing.spec
                work.call.cancel_on_hang_up()
                work.arrived[spec] = await self._tables.load(spec, asked_at)
        finally:
            work.abandoned = True


class _WrongLane(Exception):
    """The work has moved to another lane, and must start again there."""


class _Work(Generic[T]):
    """A request between its tries."""

    def __init__(self, call: Call[T], steps_to_decode: int) -> None:
        self.call = call
        self.lane = Lane.for_steps(steps_to_decode)
        self.abandoned = False
        self.arrived: dict[Spec[Any], Any] = {}
        """Held here, since a small cache may drop a table before the next try reaches it."""
        self._request: Any = None
        self._look_at = self._time_up_at = math.inf

    def run(self, cache: TableCache, simulations: Simulations) -> T:
        def tables(spec: Spec[Any]) -> Any:
            return self.arrived.get(spec) or cache.get(spec)

        context = Context(tables, simulations, Budget(MAX_STEPS, self._watch), MAX_TABLE_ROWS)
        try:
            request = self._request or self._read()
            seconds = _MICROSECONDS[self.lane] / 1e6
            self._look_at, self._time_up_at = monotonic() + seconds, thread_time() + seconds
            return self.call.encode(self.call.operation.run(request, context))
        except Exception as error:
            # Refusals can queue for the event loop. Their frames hold the parsed request.
            traceback.clear_frames(error.__traceback__)
            raise

    def _read(self) -> Any:
        operation = self.call.operation
        request = parse(operation.request, self.call.decode())
        # A long request is read again for each try: parsed, it takes ten times the memory.
        if self.lane is not Lane.LONG:
            self._request = request
        if (steps := request.least_steps) > MAX_STEPS:
            message = f"this is too much to replay; {request.cure_for_too_much}"
            raise Problem(ErrorCode.TOO_LARGE, message, "body")
        needed = Lane.STORE if operation.uses_the_store else Lane.for_steps(steps)
        if needed > self.lane:
            self._move_to(needed)
        return request

    def _watch(self) -> None:
        if self.abandoned:
            raise Problem(ErrorCode.CANCELLED, "nobody waits for the answer")
        # The wall clock is much cheaper to read, and never behind the processor's.
        if monotonic() > self._look_at and thread_time() > self._time_up_at:
            self._move_to(Lane(self.lane + 1))

    def _move_to(self, lane: Lane) -> None:
        self.lane = lane
        raise _WrongLane
