"""The shared queues. Each has a sorted set to wait in, and a stream to run in.

The set decides whose turn it is. The stream's consumer group tracks who holds a job.
"""

from collections.abc import Sequence
from typing import cast

from memory_oracle.jobs.job import JOB_FORMAT, VERSION, Job
from memory_oracle.jobs.queue import JobFailed, distances_from_front, queue_full
from memory_oracle.storage.redis_link import PREFIX, RedisLink

# The braces keep every key on one cluster node, where a script can reach them all.
# Each version has its own queue, so an old worker never takes a new front end's job.
_ROOT = f"{PREFIX}{{jobs{JOB_FORMAT}-{VERSION}}}:"
QUEUED = f"{_ROOT}queued"
"""A hash from the name of each job in a stream to its entry there."""
DOORBELL = f"{_ROOT}doorbell"
"""A stream that gains an entry whenever there is a job to take. Idle workers wait on it."""
WORKER_ALIVE = f"{_ROOT}worker-alive"
NO_WORKER = "no worker is alive (start one with `memory-oracle worker`)"


def stream_key(queue: str) -> str:
    return f"{_ROOT}{queue}"


def order_key(queue: str) -> str:
    """A sorted set of the waiting jobs' names, by their place in the queue."""
    return f"{_ROOT}{queue}:order"


def script_keys(queue: str) -> list[str]:
    """The stream, QUEUED, the order, and a hash of the waiting jobs and of the queue's front."""
    return [stream_key(queue), QUEUED, order_key(queue), f"{_ROOT}{queue}:waiting"]


def failure_key(name: str) -> str:
    return f"{_ROOT}failed:{name}"


# KEYS: script_keys, DOORBELL, then each job's failure key.
# ARGV: the limit, then name, job, distance triples.
_SUBMIT = """
local to_place, fresh = {}, 0
for i = 1, #KEYS - 5 do
    local reason = redis.call('GET', KEYS[i + 5])
    if reason then return reason end
    local name = ARGV[3 * i - 1]
    local id = redis.call('HGET', KEYS[2], name)
    if not id or #redis.call('XRANGE', KEYS[1], id, id) == 0 then
        table.insert(to_place, 3 * i - 1)
        if not redis.call('ZSCORE', KEYS[3], name) then fresh = fresh + 1 end
    end
end
local unfinished = redis.call('XLEN', KEYS[1]) + redis.call('ZCARD', KEYS[3])
if fresh > 0 and unfinished + fresh > tonumber(ARGV[1]) then return -1 end
local front = redis.call('HGET', KEYS[4], 'front') or 0
local time = redis.call('TIME')
for _, i in ipairs(to_place) do
    local place = ARGV[i + 2] == '0' and -time[1] - time[2] / 1e6 or front + ARGV[i + 2]
    redis.call('HSETNX', KEYS[4], ARGV[i], ARGV[i + 1])
    redis.call('ZADD', KEYS[3], 'LT', place, ARGV[i])
end
if #to_place > 0 then redis.call('XADD', KEYS[5], 'MAXLEN', 1, '*', 'jobs', #to_place) end
return fresh
"""


class RedisQueue:
    def __init__(self, link: RedisLink, limit: int) -> None:
        self._link = link
        self._limit = limit

    def submit(self, jobs: Sequence[Job], *, urgent: bool = True) -> None:
        keys = [*script_keys(jobs[0].queue), DOORBELL, *(failure_key(job.name) for job in jobs)]
        entries = [
            part
            for job, distance in zip(jobs, distances_from_front(jobs, urgent=urgent), strict=True)
            for part in (job.name, job.model_dump_json(), str(distance))
        ]
        with self._link.client() as redis:
            reply = cast(int | bytes, redis.eval(_SUBMIT, len(keys), *keys, self._limit, *entries))
        if isinstance(reply, bytes):
            raise JobFailed(reply.decode(errors="replace"))
        if reply < 0:
            raise queue_full(self._limit, len(jobs))

    def delay_reason(self) -> str | None:
        with self._link.client() as redis:
            # A full Redis refuses heartbeats too, so that is the likelier cause.
            return self._link.fault or (None if redis.exists(WORKER_ALIVE) else NO_WORKER)
