"""The one way to run an operation: check the key, read the request, do the work, and count."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from time import perf_counter
from typing import Any, Generic, TypeVar

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.metrics import count_request
from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.operations.access import Access
from memory_oracle.operations.byte_quota import ByteQuota, Reservation
from memory_oracle.operations.operation import Context, Operation
from memory_oracle.operations.outcomes import as_problem
from memory_oracle.operations.work import Work, new_lanes
from memory_oracle.schemas.answers import as_json
from memory_oracle.schemas.limits import MAX_STEPS, MAX_TABLE_ROWS
from memory_oracle.schemas.parsing import parse
from memory_oracle.simulations.runs import Simulations
from memory_oracle.tables.cache import TableCache

T = TypeVar("T")


class Call(ABC, Generic[T]):
    """One request as its transport has it. T is the encoded answer."""

    transport: str
    operation: Operation[Any, Any]
    headers: Iterable[tuple[bytes, bytes]]

    @abstractmethod
    async def receive(self, reservation: Reservation) -> int:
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
        self._lanes = new_lanes()
        self._quota = ByteQuota()
        self._store_threads = ThreadPool("simulation requests", threads=4, places=64)
        self._answering: set[Any] = set()
        self._why_cancelled = ErrorCode.CANCELLED, "the caller left; try again"

    @property
    def busy(self) -> bool:
        return bool(self._answering)

    async def answer(self, call: Call[T]) -> T | Problem:
        """Cancel it to stop the work, or to keep it from starting."""
        started = perf_counter()
        answer = await self._answer_or_refuse(call)
        outcome = answer.code.label if isinstance(answer, Problem) else "ok"
        count_request(call.transport, call.operation.name, outcome, perf_counter() - started)
        return answer

    def give_up(self) -> None:
        """Refuses every request that is still in hand."""
        self._why_cancelled = ErrorCode.SHUTTING_DOWN, "this front end is stopping; try again"
        for task in self._answering:
            task.cancel()

    def close(self) -> None:
        self._store_threads.close()

    async def _answer_or_refuse(self, call: Call[T]) -> T | Problem:
        reservation = Reservation(self._quota)
        work = Work(self._lanes, reservation, call.cancel_on_hang_up)
        self._answering.add(task := asyncio.current_task())
        try:
            return await self._answer(call, work, reservation)
        except asyncio.CancelledError:
            return Problem(*self._why_cancelled)
        except Exception as error:
            return as_problem(error)
        finally:
            work.leave_lane()
            reservation.release()
            self._answering.remove(task)

    async def _answer(self, call: Call[T], work: Work, reservation: Reservation) -> T:
        operation = call.operation
        self.access.check(call.headers)
        steps = await call.receive(reservation)
        request = await work.read(steps, lambda: parse(operation.request, call.decode()))
        if (steps := request.least_steps) > MAX_STEPS:
            message = f"this is too much to replay; {request.cure_for_too_much}"
            raise Problem(ErrorCode.TOO_LARGE, message, "body")

        def run(context: "Context | Simulations") -> T:
            return call.encode(as_json(operation.run(request, context)))

        if operation.uses_the_store:
            work.leave_lane()
            call.cancel_on_hang_up()
            return await self._store_threads.run(partial(run, self._simulations))
        return await work.run(
            steps,
            lambda tables, budget: run(Context(tables, budget, MAX_TABLE_ROWS)),
            self._tables,
            in_a_thread=request.runs_in_a_thread,
        )
