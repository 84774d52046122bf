"""How requests share the one interpreter, so that short work never waits for long work.

An operation is plain code that knows nothing of the event loop. It runs in a greenlet, so it can
pause where it counts steps or lacks a table, and go on from there.
"""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from memory_oracle.base.errors import Problem
from memory_oracle.operations.byte_quota import Reservation
from memory_oracle.operations.pausable import Pausable, pause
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
BYTES_PER_STEP = 8
"""A replayed card takes 7 steps, and the memory of about 56 bytes of a body."""
MOST_STEPS_IN_A_LANE = 16 * SHORT_STEPS
"""Of all its requests so far, which is the best guess at what they will still take. That is 16 long
requests, or 800 ordinary forecasts."""


class Lane:
    """Requests of like size, of which one runs at a time."""

    def __init__(self, name: str, most_steps: float) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self.most_steps = most_steps
        """Of one request. It then moves on to the next lane."""
        self._name = name
        self._turn = asyncio.Lock()
        self._steps = 0

    @property
    def is_busy(self) -> bool:
        return self._steps > 0

    def check_for_room(self) -> None:
        if self._steps >= MOST_STEPS_IN_A_LANE:
            raise Problem.queue_full(self._name)

    async def enter(self, steps: int) -> None:
        self._steps += steps
        try:
            await self._turn.acquire()
        except asyncio.CancelledError:
            self._steps -= steps
            raise

    def leave(self, steps: int) -> None:
        self._steps -= steps
        self._turn.release()


def new_lanes() -> list[Lane]:
    """Quick requests need their lane only if they run in a thread."""
    sizes = {"quick": QUICK_STEPS, "short": SHORT_STEPS, "long": math.inf}
    return [Lane(f"{name} requests", steps) for name, steps in sizes.items()]


class Work:
    """The computing for one request. Cancelling the task that awaits it drops it."""

    def __init__(
        self, lanes: list[Lane], reservation: Reservation, before_waiting: Callable[[], None]
    ) -> None:
        self._reservation = reservation
        self._has_waited = False
        """For a table. Whoever has is refused no more, since all who waited go on at once."""
        self._lanes = lanes
        self._before_waiting = before_waiting
        self._lane: Lane | None = None
        self._thread: ThreadPoolExecutor | None = None
        self._in_a_thread = False
        self._steps = self._steps_in_the_lane = 0

    async def read(self, steps: int, read: Callable[[], T]) -> T:
        await self._begin(steps)
        return await self._call(read)

    async def run(
        self,
        steps: int,
        run: Callable[[Tables, Budget], T],
        cache: TableCache,
        *,
        in_a_thread: bool = False,
    ) -> T:
        """`steps` is the part of the work that the budget does not see, and so cannot pause."""
        await self._begin(steps, in_a_thread=in_a_thread)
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
                    self._reservation.wait(0 if self._has_waited else BYTES_PER_STEP * steps)
                    self._has_waited = True
                    self._before_waiting()
                    table = arrived[said] = await cache.load(said, asked_at)
                    await self._take_turn()
                said = await self._call(operation.resume, table)
        except BaseException:
            if self._thread:
                self._thread.submit(operation.drop)
            else:
                operation.drop()
            raise
        return operation.result

    def leave_lane(self) -> None:
        if self._lane:
            self._lane.leave(self._steps_in_the_lane)
            self._lane = None

    async def _begin(self, steps: int, *, in_a_thread: bool = False) -> None:
        """A long stretch without a pause goes to a thread too, which Python can interrupt."""
        self._steps += steps
        self._in_a_thread = in_a_thread or steps > QUICK_STEPS
        if self._needs_a_lane:
            await self._take_turn()
        self._thread = self._lane.thread if self._lane and self._in_a_thread else None

    @property
    def _needs_a_lane(self) -> bool:
        return self._in_a_thread or self._steps > QUICK_STEPS

    async def _take_turn(self) -> None:
        if not self._needs_a_lane:
            return
        # Quick work that need not wait is over before a hang-up could save anything.
        if self._steps > QUICK_STEPS or self._lanes[0].is_busy:
            self._before_waiting()
        # Long requests run to their end, as each may hold much memory. The others take turns.
        if self._lane is not self._lanes[-1]:
            lane = next(lane for lane in self._lanes if self._steps <= lane.most_steps)
            if lane is not self._lane and not self._has_waited:
                lane.check_for_room()
                self._reservation.wait()
            self.leave_lane()
            self._steps_in_the_lane = min(max(self._steps, QUICK_STEPS), SHORT_STEPS)
            await lane.enter(self._steps_in_the_lane)
            self._lane = lane
        if not self._in_a_thread:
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
