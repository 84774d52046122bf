"""How requests share the one interpreter, so that short work never waits for long work.

An operation is plain code that knows nothing of the event loop. It runs in a greenlet, so it can
pause where it counts steps or lacks a table, and go on from there.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from memory_oracle.base.errors import Problem
from memory_oracle.operations.pausable import Pausable, pause
from memory_oracle.operations.room import Place
from memory_oracle.schemas.limits import MAX_STEPS
from memory_oracle.tables.cache import TableCache
from memory_solver.budget import Budget
from memory_solver.models.spec import Spec, Tables

T = TypeVar("T")

QUICK_STEPS = 2_000
"""What a request may take before it needs a lane: enough for an ordinary game's calls."""
SHORT_STEPS = 100_000
STEPS_PER_TURN = 300
STEPS_PER_TURN_IN_A_THREAD = 10_000
"""A thread is interrupted anyway, so it can pause less often."""
PLACES = 16


class Lane:
    """Requests of like size, of which one runs at a time."""

    def __init__(self, name: str) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._name = name
        self._turn = asyncio.Lock()
        self._waiting = 0

    def check_for_a_place(self) -> None:
        if self._waiting + self._turn.locked() >= PLACES:
            raise Problem.queue_full(self._name)

    async def enter(self) -> None:
        self._waiting += 1
        try:
            await self._turn.acquire()
        finally:
            self._waiting -= 1

    def leave(self) -> None:
        self._turn.release()


class Work:
    """The computing for one request. Cancelling the task that awaits it drops it."""

    def __init__(
        self, short: Lane, long: Lane, place: Place, before_waiting: Callable[[], None]
    ) -> None:
        self._place = place
        self._has_waited = False
        """For a table. Whoever has is refused no more, since all who waited go on at once."""
        self._short, self._long = short, long
        self._before_waiting = before_waiting
        self._lane: Lane | None = None
        self._thread: ThreadPoolExecutor | None = None
        self._steps = 0

    async def read(self, steps: int, read: Callable[[], T]) -> T:
        await self._begin(steps)
        return await self._call(read)

    async def run(self, steps: int, run: Callable[[Tables, Budget], T], cache: TableCache) -> T:
        """`steps` is the part of the work that the budget does not see, and so cannot pause."""
        await self._begin(steps)
        asked_at = monotonic()
        # Held here too, since the cache may be too small to keep them.
        arrived: dict[Spec[Any], Any] = {}

        def tables(spec: Any) -> Any:
            return arrived.get(spec) or cache.get(spec) or pause(spec)

        per_turn = STEPS_PER_TURN_IN_A_THREAD if self._thread else STEPS_PER_TURN
        budget = _pausing_budget(QUICK_STEPS - self._steps, per_turn)
        operation = Pausable(lambda: run(tables, budget))
        try:
            said = await self._call(operation.resume)
            # It pauses with the steps since its last pause, or with the table that it lacks.
            while said is not None:
                table = None
                if isinstance(said, int):
                    self._steps += said
                    await self._take_turn()
                else:
                    self.leave_lane()
                    self._place.wait()
                    self._has_waited = True
                    self._before_waiting()
                    table = arrived[said] = await cache.load(said, asked_at)
                    await self._take_turn()
                said = await self._call(operation.resume, table)
        finally:
            if self._thread:
                self._thread.submit(operation.drop)
            else:
                operation.drop()
        return operation.result

    def leave_lane(self) -> None:
        if self._lane:
            self._lane.leave()
            self._lane = None

    async def _begin(self, steps: int) -> None:
        """A long stretch without a pause goes to a thread, which Python can interrupt."""
        self._steps += steps
        if self._steps > QUICK_STEPS:
            await self._take_turn()
        self._thread = self._lane.thread if self._lane and steps > QUICK_STEPS else None

    async def _take_turn(self) -> None:
        if self._steps <= QUICK_STEPS:
            return
        self._before_waiting()
        # Short requests take turns. Long ones run to their end, as each may hold much memory.
        if self._lane is not self._long:
            lane = self._short if self._steps <= SHORT_STEPS else self._long
            if lane is not self._lane and not self._has_waited:
                lane.check_for_a_place()
            self.leave_lane()
            await lane.enter()
            self._lane = lane
        await asyncio.sleep(0)

    async def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._thread is None:
            return function(*arguments)
        return await asyncio.wrap_future(self._thread.submit(function, *arguments))


def _pausing_budget(quick_steps_left: int, steps_per_turn: int) -> Budget:
    reported = 0

    def watch() -> None:
        nonlocal reported
        steps = budget.spent - reported
        if steps >= steps_per_turn and budget.spent > quick_steps_left:
            reported = budget.spent
            pause(steps)

    budget = Budget(MAX_STEPS, watch)
    return budget
