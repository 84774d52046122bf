"""The order of a queue is written in Python and in two Lua scripts. This holds all three."""

import random
from collections import deque

import pytest

from memory_oracle.jobs.job import GamesJob, TableJob
from memory_oracle.jobs.local_queue import _OneQueue
from memory_oracle.jobs.queue import MayStart, distances_from_front
from memory_oracle.jobs.redis_consumer import RedisConsumer
from memory_oracle.jobs.redis_queue import RedisQueue
from memory_oracle.processes.wiring import open_redis
from memory_solver import Matchup, Player
from memory_solver.models.pairs.model import pair_spec


def some_tables(rng):
    return [TableJob(spec=pair_spec(60, rng.randrange(2, 40)))], rng.random() < 0.5


def some_batches(rng):
    matchup, id = Matchup(4, (Player(),)), str(rng.randrange(20))
    numbers = range(rng.randint(1, 6))
    return [GamesJob(simulation=id, matchup=matchup, first=n, games=1) for n in numbers], True


@pytest.mark.parametrize(("queue", "some_jobs"), [("table", some_tables), ("games", some_batches)])
def test_both_queues_start_jobs_in_the_same_order(launch, queue, some_jobs):
    rng, local, started = random.Random(1), _OneQueue(), 0
    with open_redis(launch.redis().url, 5) as link:
        shared, consumer = RedisQueue(link, 1000), RedisConsumer(link, 60)
        for _ in range(400):
            if rng.random() < 0.45:
                jobs, urgent = some_jobs(rng)
                shared.submit(jobs, urgent=urgent)
                for each in zip(jobs, distances_from_front(jobs, urgent=urgent), strict=True):
                    local.add(*each)
            elif claim := consumer.claim(deque([queue]), MayStart.AWAITED | MayStart.REST):
                assert local.take(MayStart.AWAITED | MayStart.REST).name == claim.name
                consumer.finish(claim)
                del local.unfinished[claim.name]
                started += 1
            else:
                assert not local.unfinished
    assert started > 80
