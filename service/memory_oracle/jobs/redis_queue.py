"""The shared queue: one Redis stream for each kind of job, read by one consumer group."""

from collections.abc import Sequence
from typing import cast

from memory_oracle.jobs.job import VERSION, Job
from memory_oracle.jobs.queue import JobFailed, queue_full
from memory_oracle.storage.redis_link import PREFIX, RedisLink

# The braces keep every key on one cluster node, where a script can reach them all.
# Each version has its own queue, so an old worker never takes a new front end's job.
_ROOT = f"{PREFIX}{{jobs-{VERSION}}}:"
QUEUED = f"{_ROOT}queued"
"""A hash from each unfinished job's name to its stream entry."""
WORKER_ALIVE = f"{_ROOT}worker-alive"
NO_WORKER = "no worker is alive (start one with `memory-oracle worker`)"


def stream_key(kind: str) -> str:
    return f"{_ROOT}{kind}"


def failure_key(name: str) -> str:
    return f"{_ROOT}failed:{name}"


# KEYS: the stream, QUEUED, then each job's failure key. ARGV: the limit, then name and job pairs.
_SUBMIT = """
local fresh = {}
for i = 1, #KEYS - 2 do
    local reason = redis.call('GET', KEYS[i + 2])
    if reason then return reason end
    local id = redis.call('HGET', KEYS[2], ARGV[2 * i])
    if not id or #redis.call('XRANGE', KEYS[1], id, id) == 0 then table.insert(fresh, 2 * i) end
end
if #fresh > 0 and redis.call('XLEN', KEYS[1]) + #fresh > tonumber(ARGV[1]) then return -1 end
for _, i in ipairs(fresh) do
    local id = redis.call('XADD', KEYS[1], '*', 'name', ARGV[i], 'job', ARGV[i + 1])
    redis.call('HSET', KEYS[2], ARGV[i], id)
end
return #fresh
"""


class RedisQueue:
    def __init__(self, link: RedisLink, limit: int) -> None:
        self._link = link
        self._limit = limit

    def submit(self, jobs: Sequence[Job]) -> None:
        keys = [stream_key(jobs[0].kind), QUEUED, *(failure_key(job.name) for job in jobs)]
        entries = [part for job in jobs for part in (job.name, job.model_dump_json())]
        with self._link.client() as redis:
            reply = cast(int | bytes, redis.eval(_SUBMIT, len(keys), *keys, self._limit, *entries))
        if isinstance(reply, bytes):
            raise JobFailed(reply.decode(errors="replace"))
        if reply < 0:
            raise queue_full(self._limit, len(jobs))

    def obstacle(self) -> str | None:
        with self._link.client() as redis:
            # A full Redis refuses heartbeats too, so that is the likelier cause.
            return self._link.fault or (None if redis.exists(WORKER_ALIVE) else NO_WORKER)
