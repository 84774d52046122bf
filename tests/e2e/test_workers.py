import time
from contextlib import suppress

import psutil
import pytest

from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import MAX_TRIES
from memory_oracle.jobs.redis_consumer import GROUP
from memory_oracle.jobs.redis_queue import DOORBELL, QUEUED, WORKER_ALIVE, RedisQueue, stream_key
from memory_oracle.processes.wiring import open_redis
from memory_oracle.storage.redis_link import MARKER
from memory_oracle.storage.redis_store import LAST_USES, SIZES, RedisStore
from memory_solver import Objective
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import pair_spec
from tests.support.clients import Refusal
from tests.support.processes import eventually
from tests.support.reference import standard_deck

STREAM = stream_key("table")


def final_refusal(server, game):
    try:
        server.rest.ask("advise", game)
    except Refusal as refusal:
        return None if refusal.code == "table_pending" else refusal
    raise AssertionError("it was answered")


def test_another_worker_finishes_a_killed_workers_job_and_nothing_is_left_over(launch):
    redis = launch.redis()
    settings = {"job_lease_seconds": 1, "log_level": "debug", "table_wait_seconds": 0.01}
    server, doomed = launch.front_end_and_worker(redis.url, **settings)
    with launch.holding_jobs():
        server.rest.refusal("advise", standard_deck(3))
        doomed.wait_for_log("job started")
        doomed.kill()

    heir = launch.worker(redis.url, **settings)
    assert server.rest.ask_patiently("advise", standard_deck(3))["basis"] == "solved"
    assert '"tries": 2' in heir.log

    eventually(lambda: len(redis.client.xinfo_consumers(STREAM, GROUP)) <= 1)
    eventually(lambda: not redis.client.exists(QUEUED))
    assert redis.client.xlen(STREAM) == redis.client.xpending(STREAM, GROUP)["pending"] == 0
    for key in set(redis.client.scan_iter()) - {key.encode() for key in (MARKER, LAST_USES, SIZES)}:
        assert redis.client.type(key) == b"stream" or redis.client.pttl(key) != -1, key


def test_a_long_job_is_not_stolen_from_a_live_worker(launch):
    redis, lease = launch.redis(), 2
    workers = [launch.worker(redis.url, job_lease_seconds=lease, log_level="debug") for _ in "ab"]
    server = launch.front_end(redis_url=redis.url, table_wait_seconds=2 * lease)
    with launch.holding_jobs():
        assert server.rest.refusal("advise", standard_deck(3)).code == "table_pending"
    assert server.rest.ask_patiently("advise", standard_deck(3))["basis"] == "solved"
    assert sum(worker.metric("solve_seconds_sum") for worker in workers) > lease
    assert sum(worker.log.count("job started") for worker in workers) == 1


def test_a_job_that_always_fails_stops_and_says_why(launch):
    redis = launch.redis()
    job = TableJob(spec=FoursSpec(Objective.MARGIN, 3))
    entry = redis.client.xadd(STREAM, {"name": job.name, "job": "not JSON"})
    redis.client.hset(QUEUED, job.name, entry)
    server, worker = launch.front_end_and_worker(redis.url)

    refusal = eventually(lambda: final_refusal(server, standard_deck(3)))
    assert (refusal.status, refusal.code) == (503, "table_failed")
    assert f"failed {MAX_TRIES} times" in refusal.detail
    assert "Invalid JSON" in refusal.detail
    assert worker.metric("jobs_total", outcome="retried") == MAX_TRIES - 1
    assert worker.metric("jobs_total", outcome="failed") == 1
    assert redis.client.xlen(STREAM) == 0
    assert server.rest.ask_patiently("advise", standard_deck(2))["basis"] == "solved"


def test_a_local_job_whose_process_keeps_dying_stops_and_says_why(launch):
    server = launch.front_end(table_wait_seconds=0.01)

    def kill_children_and_ask():
        for child in server.children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        return final_refusal(server, standard_deck(3))

    with launch.holding_jobs():
        refusal = eventually(kill_children_and_ask)
    assert refusal.code == "table_failed"
    assert "the solver process died" in refusal.detail


def test_with_no_worker_alive_the_refusal_says_so(launch):
    redis = launch.redis()
    server, worker = launch.front_end_and_worker(
        redis.url, job_lease_seconds=1, table_wait_seconds=1
    )
    assert worker.terminate() == 0
    eventually(
        lambda: "no worker is alive" in server.rest.refusal("advise", standard_deck(3)).detail
    )


def test_a_full_queue_is_refused(launch):
    server = launch.front_end(redis_url=launch.redis().url, queue_length=1, table_wait_seconds=0.01)
    assert server.rest.refusal("advise", standard_deck(3)).code == "table_pending"
    for client in (server.rest, server.grpc):
        refusal = client.refusal("advise", standard_deck(4))
        assert (refusal.code, refusal.retry_after) == ("queue_full", "2")


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_job_whose_child_is_frozen_is_tried_again(launch, with_redis):
    settings = {"job_lease_seconds": 2, "table_wait_seconds": 0.01}
    if with_redis:
        server, parent = launch.front_end_and_worker(launch.redis().url, **settings)
    else:
        server = parent = launch.front_end(**settings)
    with launch.holding_jobs():
        server.rest.refusal("advise", standard_deck(3))
        (frozen,) = eventually(lambda: parent.children)
        frozen.suspend()
    assert server.rest.ask_patiently("advise", standard_deck(3))["basis"] == "solved"
    assert "was silent for" in parent.log
    assert not frozen.is_running()


def test_a_job_that_never_ends_misses_its_deadline(launch):
    server, _ = launch.front_end_and_worker(launch.redis().url, job_deadline_seconds=0.5)
    with launch.holding_jobs():
        refusal = eventually(lambda: final_refusal(server, standard_deck(3)))
    assert "missed its deadline of 0.5 s" in refusal.detail


def test_an_idle_worker_sends_few_commands_and_is_woken_by_a_job(launch):
    redis = launch.redis()
    worker = launch.worker(f"{redis.url}?socket_timeout=2")
    eventually(lambda: redis.client.exists(WORKER_ALIVE))
    time.sleep(1)
    before, seconds = redis.client.info("stats")["total_commands_processed"], 9
    time.sleep(seconds)
    assert redis.client.info("stats")["total_commands_processed"] - before - 1 < 2 * seconds
    assert worker.metric("redis_errors_total") == 0

    with open_redis(redis.url, 5) as link:
        blocked = [each["cmd"] for each in redis.client.client_list() if "b" in each["flags"]]
        job = TableJob(spec=pair_spec(8, 3))
        RedisQueue(link, 10).submit([job])
        assert (blocked, redis.client.xlen(DOORBELL)) == (["xread"], 1)
        eventually(lambda: RedisStore(link, 2**28).has(job.name))
