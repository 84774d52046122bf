"""How tables get from the solver to an answer, with Redis and without."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest

from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.precompute import PRECOMPUTED_TABLES
from memory_oracle.jobs.redis_queue import QUEUED, RedisQueue, order_key, stream_key
from memory_oracle.processes.wiring import open_redis
from memory_solver import Bot, Game, best_move, play
from memory_solver.models.pairs.model import pair_spec
from tests.support.clients import without_nulls
from tests.support.processes import eventually, free_port
from tests.support.reference import PACK, standard_deck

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

    eventually(lambda: solved() >= len(PRECOMPUTED_TABLES), 180)
    eventually(lambda: redis.client.xlen(stream_key("table")) == 0)
    assert solved() == len(PRECOMPUTED_TABLES)
    assert sum(worker.metric("solve_seconds_count") for worker in workers) == len(
        PRECOMPUTED_TABLES
    )

    server = launch.front_end("--redis-url", redis.url)
    assert_usual_answers_come_from(server, "redis")
    server.rest.ask("move", USUAL[0])
    assert server.metric("table_hits_total", tier="memory") == 1
    for capacity in (*range(3, 10), None):
        assert server.rest.ask_patiently("advise", standard_deck(capacity))["basis"] == "solved"
    assert solved() == len(PRECOMPUTED_TABLES)


def test_a_job_queued_twice_is_done_once(launch):
    redis = launch.redis()
    job = TableJob(spec=pair_spec(500, 30))
    with open_redis(redis.url, 5) as link:
        for _ in range(2):
            RedisQueue(link, 10).submit([job])
    assert redis.client.zcard(order_key("table")) == 1

    worker = launch.worker(redis.url)
    eventually(lambda: not redis.client.exists(QUEUED, order_key("table")))
    assert worker.metric("jobs_total") == 1
    assert redis.client.exists(f"memory-oracle:{job.name}")


def test_without_redis_a_local_process_fills_the_cache_folder_and_leaves(launch):
    first = launch.front_end(precompute=True)
    eventually(lambda: first.children)
    eventually(lambda: first.metric("jobs_total", outcome="done") == len(PRECOMPUTED_TABLES), 180)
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


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_slow_table_is_solved_once_for_all_askers_front_ends_and_restarts(launch, with_redis):
    settings = {"redis_url": launch.redis().url} if with_redis else {}
    workers = [launch.worker(**settings) for _ in range(2 * with_redis)]
    servers = [launch.front_end(**settings) for _ in range(2)]
    clients = [client for server in servers for client in (server.rest, server.grpc)]
    with ThreadPoolExecutor(len(clients)) as pool:
        answers = list(pool.map(lambda c: c.ask_patiently("advise", standard_deck(7)), clients))
    assert [round(answer["value"], 10) for answer in answers] == [0.0172125012] * len(clients)

    restarted = launch.front_end(**settings)
    assert restarted.rest.ask_patiently("advise", standard_deck(7))["basis"] == "solved"
    everyone = [*workers, *servers, restarted]
    assert sum(process.metric("solve_seconds_count") for process in everyone) == 1
    for server in servers:
        assert not any("llvmlite" in m.path for m in psutil.Process(server.popen.pid).memory_maps())


def test_others_are_served_while_many_wait_for_a_pending_table(launch):
    redis = launch.redis()
    server = launch.front_end(redis_url=redis.url, table_wait_seconds=120)
    with ThreadPoolExecutor(200) as pool:
        waiting = [
            pool.submit(client.ask, "advise", standard_deck(3))
            for client in [server.rest] * 50 + [server.grpc] * 100
        ]
        eventually(lambda: all(call.running() for call in waiting) and redis.client.keys("*:order"))
        for client in (server.grpc, server.rest):
            assert client.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
        launch.worker(redis.url)
    assert sum(call.exception() is None for call in waiting) == 150


def test_a_request_that_cannot_wait_longer_is_told_when_to_come_back(launch):
    server = launch.front_end(table_wait_seconds=0.01)
    for client, status in ((server.rest, 503), (server.grpc, grpc.StatusCode.UNAVAILABLE)):
        with launch.holding_jobs():
            refusal = client.refusal("advise", standard_deck(3))
        assert (refusal.status, refusal.code, refusal.retry_after) == (status, "table_pending", "2")


def test_no_request_starts_a_solve_past_the_limits(launch):
    server = launch.front_end()
    for game in (
        standard_deck(8, objective="win"),
        {"match": "rank", "size": 104, "packs": 2},
        {"board": list(range(20)) * 4},
        {"size": 600, "extra_turn": False},
        {"size": 202, "objective": "win"},
        {"size": 2002},
    ):
        assert server.rest.ask("advise", game)["basis"] == "heuristic"
    assert server.metric("table_hits_total") == server.metric("queue_length") == 0


def test_play_loses_nothing_while_its_table_is_pending(launch):
    server = launch.front_end(table_wait_seconds=0.01)
    request = {
        "match": "rank",
        "board": PACK,
        "flips": [0, 9],
        "bots": [{"player": 1, "M": 4}],
        "seed": 1,
    }
    with launch.holding_jobs():
        assert server.rest.refusal("play", request).code == "table_pending"
    played = play(Game(match="rank", board=PACK, flips=[0, 9]), [Bot(1, capacity=4)], seed=1).flips
    assert server.rest.ask_patiently("play", request)["played"] == [f._asdict() for f in played]


def test_a_best_reply_goes_the_way_of_every_slow_table_and_serves_a_whole_game(launch):
    redis = launch.redis()
    server = launch.front_end(redis_url=redis.url, table_wait_seconds=1)
    request = {"M": 7, "opponent": {"M": 5}}
    assert server.rest.refusal("advise", request | {"size": 24}).code == "table_pending"
    worker = launch.worker(redis.url)
    bots = [request | {"player": player} for player in (0, 1)]
    assert server.rest.ask_patiently("play", {"board": list(range(12)) * 2, "bots": bots})[
        "finished"
    ]
    assert worker.metric("solve_seconds_count", model="reply") == 1
    assert redis.client.keys("*reply-margin/n12-M7-*")
    assert not any("llvmlite" in m.path for m in psutil.Process(server.popen.pid).memory_maps())


@pytest.mark.parametrize("with_redis", [True, False])
def test_many_best_replies_hold_up_no_other_table_and_no_simulation(launch, with_redis):
    settings = {"table_wait_seconds": 0.01} | (
        {"redis_url": launch.redis().url} if with_redis else {}
    )
    solver = launch.worker(**settings) if with_redis else None
    earlier = launch.front_end(**settings)
    earlier.rest.ask_patiently("advise", standard_deck(2))

    server = launch.front_end(**settings)
    with launch.holding_jobs("reply"):
        for theirs, mine in itertools.product(range(1, 7), range(6, 15)):
            request = {"size": 30, "M": mine + (mine > 12) * 9, "opponent": {"M": theirs}}
            assert server.rest.refusal("advise", request).code == "table_pending"
        assert server.rest.ask("advise", standard_deck(2))["basis"] == "solved"
        assert server.rest.refusal("advise", standard_deck(3)).code == "table_pending"
        simulation = {"n": 4, "games": 10, "players": [{}, {}]}
        server.rest.ask("create_simulation", simulation)

    # Only the replies that had started, and one more for each turn, go first.
    with launch.holding_jobs("two_new-M3"):
        assert server.rest.ask_patiently("advise", standard_deck(3))["basis"] == "solved"
        eventually(lambda: server.rest.ask("create_simulation", simulation)["result"])
        assert (solver or server).metric("queue_length", kind="table") > 25


@pytest.mark.parametrize(
    "game",
    [
        {"size": 25, "duds": ["bomb"]},
        {"size": 24, "match": "rank"},
        {"size": 24, "group_size": 4, "turn_all": True},
        {"size": 24, "sides": [0, 1] * 12, "extra_turn": False},
        {"size": 24, "group_size": 3, "players": 4, "opponent": {}},
    ],
    ids=str,
)
def test_a_small_board_needs_no_worker_and_no_compiler(launch, game):
    server = launch.front_end(redis_url=f"redis://127.0.0.1:{free_port()}")
    for client in (server.rest, server.grpc):
        assert client.ask("advise", game | {"level": 10})["basis"] == "solved"
    assert not any("llvmlite" in m.path for m in psutil.Process(server.popen.pid).memory_maps())


def test_a_large_board_under_other_rules_goes_the_way_of_every_slow_table(launch):
    redis, game = launch.redis(), {"size": 76, "duds": ["bomb"] * 4}
    server = launch.front_end(redis_url=redis.url, table_wait_seconds=0.1)
    assert server.rest.refusal("advise", game).code == "table_pending"
    worker = launch.worker(redis.url)
    assert server.rest.ask_patiently("advise", game)["basis"] == "solved"
    assert worker.metric("solve_seconds_count", model="every_rule") == 1


def test_a_simulated_par_is_a_table_like_any_other(launch):
    redis, question = launch.redis(), {"size": 16, "level": 6}
    server = launch.front_end(redis_url=redis.url, table_wait_seconds=0.1)
    assert server.rest.ask("par", {"size": 16})["basis"] == "solved"
    assert server.rest.refusal("par", question).code == "table_pending"
    worker = launch.worker(redis.url)
    answer = server.rest.ask_patiently("par", question)
    same = server.grpc.ask("par", {"board": list("abcdefgh") * 2, "level": 6})
    assert without_nulls(same) == without_nulls(answer)
    assert worker.metric("solve_seconds_count", model="par") == 1
    assert not any("llvmlite" in m.path for m in psutil.Process(server.popen.pid).memory_maps())
