"""How tables get from the solver to an answer, with Redis and without."""

from concurrent.futures import ThreadPoolExecutor

from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.redis_queue import QUEUED, RedisQueue, stream_key
from memory_oracle.jobs.usual import USUAL_TABLES
from memory_oracle.wiring import open_redis
from memory_solver import best_move
from memory_solver.pairs.specs import pair_spec
from tests.support.processes import eventually

USUAL = [{"n": n, "k": 3, "M": m} for n in (26, 900) for m in (3, 4, 5, 6, 7, 8, 9, None)]


def assert_usual_answers_come_from(server, tier):
    for question in USUAL:
        assert server.grpc.ask("move", question)["value"] == best_move(*question.values()).value
    assert server.metric("table_hits_total", tier=tier) == len(USUAL)
    assert server.metric("table_hits_total", tier="solved") == 0


def test_two_workers_share_the_usual_tables_and_front_ends_read_them(launch):
    redis = launch.redis()
    workers = [launch.worker(redis.url, precompute=True) for _ in range(2)]

    def solved():
        return sum(worker.metric("jobs_total", outcome="done") for worker in workers)

    eventually(lambda: solved() >= len(USUAL_TABLES), 180)
    eventually(lambda: redis.client.xlen(stream_key("table")) == 0)
    assert solved() == len(USUAL_TABLES)
    assert sum(worker.metric("solve_seconds_count") for worker in workers) == len(USUAL_TABLES)

    server = launch.front_end("--redis-url", redis.url)
    assert_usual_answers_come_from(server, "redis")
    server.rest.ask("move", USUAL[0])
    assert server.metric("table_hits_total", tier="memory") == 1


def test_a_job_queued_twice_is_done_once(launch):
    redis = launch.redis()
    job = TableJob(spec=pair_spec(500, 30))
    with open_redis(redis.url, 5) as link:
        for _ in range(2):
            RedisQueue(link, 10).submit([job])
    assert redis.client.xlen(stream_key("table")) == 1

    worker = launch.worker(redis.url)
    eventually(lambda: not redis.client.exists(QUEUED))
    assert worker.metric("jobs_total") == 1
    assert redis.client.exists(f"memory-oracle:{job.name}")


def test_without_redis_a_local_process_fills_the_cache_folder_and_leaves(launch):
    first = launch.front_end(precompute=True)
    eventually(lambda: first.children)
    eventually(lambda: first.metric("jobs_total", outcome="done") == len(USUAL_TABLES), 180)
    eventually(lambda: not first.children)
    first.terminate()

    second = launch.front_end(precompute=True)
    assert_usual_answers_come_from(second, "disk")
    assert second.metric("jobs_total") == 0


def test_a_missing_table_is_solved_once_however_many_ask(launch):
    server = launch.front_end()
    clients = [server.rest, server.grpc] * 10
    with ThreadPoolExecutor(len(clients)) as pool:
        answers = pool.map(lambda c: c.ask("move", {"n": 1000, "k": 9, "M": 500}), clients)
        assert {answer["value"] for answer in answers} == {best_move(1000, 9, 500).value}
    assert server.metric("solve_seconds_count") == 1
