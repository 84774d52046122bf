"""Redis misbehaves in every way. How fast answers still come is in `make bench`."""

import uuid

import pytest

from memory_oracle.jobs.precompute import PRECOMPUTED_TABLES
from memory_solver import best_move
from tests.support.processes import eventually, free_port
from tests.support.reference import standard_deck

M3_VALUE = pytest.approx(0.0306172511)


def fill(redis):
    redis.client.config_set("maxmemory", 1)


def empty(redis):
    redis.client.config_set("maxmemory", 0)


FAULTS = {
    "killed and restarted": (lambda r: r.kill(), lambda r: r.start(), "Redis cannot be reached"),
    "frozen": (lambda r: r.freeze(), lambda r: r.thaw(), "Redis cannot be reached"),
    "full": (fill, empty, "Redis is full"),
}


def assert_cheap_tables_are_served(server, capacity):
    for client in (server.rest, server.grpc):
        answer = client.ask("move", {"n": 300, "k": 2, "M": capacity})
        assert answer["value"] == best_move(300, 2, capacity).value
    assert server.http.get("/readyz").status_code == 200


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_survived_reported_once_and_recovered_from(launch, fault):
    cause, mend, report = FAULTS[fault]
    redis = launch.redis()
    server, worker = launch.front_end_and_worker(
        redis.url, table_wait_seconds=0.5, redis_timeout_seconds=1
    )
    assert server.rest.ask_patiently("advise", standard_deck(3))["value"] == M3_VALUE
    eventually(lambda: server.metric("redis_up") == 1)
    reports_before = server.log.count(report)

    cause(redis)
    assert_cheap_tables_are_served(server, 11)
    eventually(lambda: server.metric("redis_up") == 0)
    assert_cheap_tables_are_served(server, 12)
    assert server.grpc.ask("advise", standard_deck(3))["value"] == M3_VALUE
    refusal = server.rest.refusal("advise", standard_deck(4))
    assert refusal.code == "table_pending"
    assert report in refusal.detail
    eventually(lambda: server.metric("redis_errors_total") >= 3)
    assert server.log.count(report) == reports_before + 1

    mend(redis)
    assert server.rest.ask_patiently("advise", standard_deck(4))["basis"] == "solved"
    eventually(lambda: server.metric("redis_up") == worker.metric("redis_up") == 1)
    assert "Traceback" not in server.log + worker.log


def test_redis_down_at_start(launch):
    port = free_port()
    server, _ = launch.front_end_and_worker(f"redis://127.0.0.1:{port}")
    assert_cheap_tables_are_served(server, 7)
    assert server.metric("redis_up") == 0
    assert server.log.count("Redis cannot be reached") == 1

    launch.redis(port=port)
    assert server.rest.ask_patiently("advise", standard_deck(3))["value"] == M3_VALUE


def test_a_flushed_redis_is_noticed_and_filled_again(launch):
    redis = launch.redis()
    server, _ = launch.front_end_and_worker(redis.url, precompute=True)
    eventually(lambda: redis.client.keys("*pairs-margin/n64-M7"))

    redis.client.flushall()
    assert_cheap_tables_are_served(server, 7)
    eventually(lambda: server.metric("redis_wipes_total") == 1)
    assert server.log.count("Redis has lost its data") == 1
    eventually(lambda: redis.client.keys("*pairs-margin/n64-M7"), 180)


def test_a_worker_keeps_its_result_while_redis_is_full(launch):
    redis = launch.redis()
    server, worker = launch.front_end_and_worker(redis.url, table_wait_seconds=0.5)
    eventually(lambda: redis.client.keys("*:table"))
    worker.freeze()
    eventually(
        lambda: server.rest.refusal("advise", standard_deck(3)) and redis.client.keys("*:order")
    )
    fill(redis)
    worker.thaw()
    eventually(lambda: worker.metric("solve_seconds_count"))
    eventually(lambda: "Redis is full" in server.rest.refusal("advise", standard_deck(3)).detail)

    empty(redis)
    assert server.rest.ask_patiently("advise", standard_deck(3))["value"] == M3_VALUE
    assert worker.metric("jobs_total", outcome="failed") == 0
    assert worker.metric("solve_seconds_count") == 1


def test_a_restart_is_a_wipe_and_eviction_is_not(launch):
    redis = launch.redis("--maxmemory", "4mb", "--maxmemory-policy", "volatile-lru")
    server = launch.front_end(redis_url=redis.url)
    id = server.rest.ask_patiently("create_simulation", {"n": 8, "players": [{}, {}]})["id"]
    while not redis.client.info("stats")["evicted_keys"]:
        redis.client.set(uuid.uuid4().hex, bytes(100_000), ex=3600)
    redis.client.config_set("maxmemory", 0)
    eventually(lambda: server.metric("redis_evicted_keys") and server.metric("redis_up"))
    assert server.rest.ask("get_simulation", {"id": id})["status"] == "queued"
    assert server.metric("redis_wipes_total") == 0

    redis.kill()
    eventually(lambda: server.metric("redis_up") == 0)
    redis.start()
    eventually(lambda: server.metric("redis_wipes_total") == 1)


def test_redis_6_is_called_too_old(launch):
    redis = launch.redis(server="redis-server-6")
    server, worker = launch.front_end_and_worker(redis.url, table_wait_seconds=0.1)
    assert_cheap_tables_are_served(server, 7)
    assert "version 7 or later" in server.rest.refusal("advise", standard_deck(3)).detail
    for log in (server.log, worker.log):
        assert (log.count("version 7 or later is needed"), "cannot be reached" in log) == (1, False)


@pytest.mark.parametrize("denied", ["-@scripting", "-@stream", "-zadd"])
def test_a_missing_permission_is_named_and_does_not_flap(launch, denied):
    redis = launch.redis()
    redis.client.execute_command(f"ACL SETUSER app on >secret ~* +@all {denied}")
    url = redis.url.replace("//", "//app:secret@")
    server, worker = launch.front_end_and_worker(url, table_wait_seconds=0.1)
    assert "grant its user" in server.rest.refusal("advise", standard_deck(3)).detail
    eventually(
        lambda: (
            server.rest.refusal("advise", standard_deck(3))
            and server.metric("redis_errors_total") > 8
        )
    )
    logs = server.log + worker.log
    assert ("cannot be reached" in logs, 0 < logs.count("grant its user") < 8) == (False, True)
    assert logs.count("Redis is up") <= 2

    redis.client.execute_command("ACL SETUSER app +@all")
    assert server.rest.ask_patiently("advise", standard_deck(3))["value"] == M3_VALUE


def test_a_worker_that_may_not_block_says_that_redis_is_unusable(launch):
    redis = launch.redis()
    redis.client.execute_command("ACL SETUSER app on >secret ~* +@all -@blocking")
    worker = launch.worker(redis.url.replace("//", "//app:secret@"))
    eventually(lambda: worker.metric("redis_up") == 0 and "grant its user" in worker.log)
    redis.client.execute_command("ACL SETUSER app +@all")
    eventually(lambda: worker.metric("redis_up"))


def test_a_redis_that_is_too_small_for_the_usual_tables_is_reported_and_not_refilled(launch):
    redis = launch.redis("--maxmemory", "25mb", "--maxmemory-policy", "volatile-lru")
    worker = launch.worker(redis.url, precompute=True)
    eventually(lambda: "has not kept the tables" in worker.log, 240)
    assert worker.metric("jobs_total", kind="table") <= len(PRECOMPUTED_TABLES)
    assert worker.metric("queue_length") == 0
