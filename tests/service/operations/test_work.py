import asyncio
from threading import Event

import pytest

from memory_oracle.base.errors import Problem
from memory_oracle.operations.byte_quota import ByteQuota, Reservation
from memory_oracle.operations.work import QUICK_STEPS, SHORT_STEPS, Work, new_lanes

on_the_loop_and_in_a_thread = pytest.mark.parametrize("steps", [0, QUICK_STEPS + 1])


class FrontEnd:
    """The lanes, and a cache whose tables come when it is told."""

    def __init__(self):
        self.lanes = new_lanes()
        self.asked, self.solved = asyncio.Event(), asyncio.Event()

    def get(self, spec):
        return None

    async def load(self, spec, asked_at):
        self.asked.set()
        await self.solved.wait()
        return f"table of {spec}"

    async def run(self, steps, operation, **how):
        work = Work(self.lanes, Reservation(ByteQuota()), lambda: None)
        try:
            return await work.run(steps, operation, self, **how)
        finally:
            work.leave_lane()


def spending(steps):
    def operation(tables, budget):
        while budget.spent < steps:
            budget.spend(100)
        return budget.spent

    return operation


@on_the_loop_and_in_a_thread
def test_work_that_waits_for_a_table_holds_up_nobody_and_goes_on_where_it_was(steps):
    starts = []

    def operation(tables, budget):
        starts.append(budget.spend(2 * SHORT_STEPS))
        return tables("pairs"), tables("pairs")

    async def scene():
        server = FrontEnd()
        waiting = asyncio.create_task(server.run(steps, operation))
        await server.asked.wait()
        assert await server.run(steps, spending(2 * SHORT_STEPS)) == 2 * SHORT_STEPS
        server.solved.set()
        assert await waiting == ("table of pairs",) * 2

    asyncio.run(scene())
    assert len(starts) == 1


@on_the_loop_and_in_a_thread
@pytest.mark.parametrize("work", [SHORT_STEPS // 2, 2 * SHORT_STEPS])
def test_all_who_waited_for_a_table_keep_their_place(steps, work):
    def operation(tables, budget):
        return tables("pairs") and spending(work)(tables, budget)

    async def scene():
        server, waiting = FrontEnd(), []
        for _ in range(32):
            server.asked.clear()
            waiting.append(asyncio.create_task(server.run(steps, operation)))
            await server.asked.wait()
        server.solved.set()
        assert await asyncio.gather(*waiting) == [work] * 32

    asyncio.run(scene())


@on_the_loop_and_in_a_thread
def test_endless_work_lets_short_work_pass_and_ends_when_it_is_cancelled(steps):
    ended = Event()

    def endless(tables, budget):
        try:
            while True:
                budget.spend(100)
        finally:
            ended.set()

    async def scene():
        server = FrontEnd()
        long = asyncio.create_task(server.run(steps, endless))
        for _ in range(5):
            assert await server.run(steps, spending(SHORT_STEPS // 2)) == SHORT_STEPS // 2
        assert not ended.is_set()
        long.cancel()
        await asyncio.wait([long])
        assert await asyncio.to_thread(ended.wait, 30)
        assert await server.run(steps, spending(2 * SHORT_STEPS))

    asyncio.run(scene())


@pytest.mark.parametrize(("steps", "answered"), [(0, 800), (10_000, 160), (2 * SHORT_STEPS, 16)])
def test_a_lane_holds_as_many_requests_as_their_work_allows(steps, answered):
    async def scene():
        server = FrontEnd()
        asked = (server.run(steps, spending(100), in_a_thread=True) for _ in range(1000))
        answers = await asyncio.gather(*asked, return_exceptions=True)
        assert answers.count(100) == answered
        assert all(isinstance(each, Problem) for each in answers[answered:])
        assert await server.run(steps, spending(100), in_a_thread=True)

    asyncio.run(scene())
