"""Who waits for which job, and what a worker holds meanwhile."""

import json
import sys
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import numpy as np
import psutil
import pytest

from memory_oracle.jobs import child
from memory_oracle.jobs import children as two_children
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import AWAITED_SECONDS
from memory_solver.models import registry
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.spec import Table
from tests.bench.games import long_game
from tests.support.child import ENDLESS_SEED
from tests.support.forking import CHILD
from tests.support.processes import COMMAND, eventually
from tests.support.reference import standard_deck

ENDLESS = {"size": 100, "seed": ENDLESS_SEED, "games": 64, "players": [{"M": 1}] * 3}
SMALL_JOB, LARGE_JOB = (TableJob(spec=pair_spec(n, 3)) for n in (8, 100))


def start(launch, with_redis):
    """The front end, and the process that runs its jobs."""
    if with_redis:
        return launch.front_end_and_worker(launch.redis().url)
    return (launch.front_end(),) * 2


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_request_waits_for_its_own_job_but_for_no_batch_and_no_backlog(launch, with_redis):
    server, solver = start(launch, with_redis)
    server.rest.ask("create_simulation", ENDLESS)
    eventually(lambda: solver.children)
    with ThreadPoolExecutor() as pool, launch.holding_jobs():
        asked = [pool.submit(server.rest.ask, "advise", standard_deck(3))]
        eventually(lambda: solver.metric("queue_length", kind="table"))
        for capacity in (4, 5, 6):
            with suppress(httpx.TimeoutException):
                server.http.post("/v1/advise", json=standard_deck(capacity), timeout=0.1)
        asked.append(pool.submit(server.rest.ask, "advise", standard_deck(2)))
        time.sleep(2 * AWAITED_SECONDS)
    assert [each.result()["basis"] for each in asked] == ["solved"] * 2
    assert solver.metric("jobs_total", kind="table") == 2


def test_a_small_table_counts_with_its_overhead(launch):
    server = launch.front_end()
    server.rest.ask("advise", {"size": 3, "duds": ["x"]})
    assert server.metric("table_cache_bytes") > 1024


def test_the_library_lets_go_of_large_tables(monkeypatch):
    monkeypatch.setattr(registry, "solve", lambda spec: Table(spec, np.empty(50 * 2**20, np.int8)))
    tables = [weakref.ref(registry.solved(name)) for name in "abcd"]
    assert [table() is not None for table in tables] == [False, False, True, True]


@pytest.fixture
def children(launch, monkeypatch, tmp_path):
    monkeypatch.setattr(child, "COMMAND", [sys.executable, CHILD])
    monkeypatch.setenv("HOLD_JOBS", str(tmp_path / "hold"))
    monkeypatch.setenv("SOLVED_TABLES", str(tmp_path))
    with closing(two_children.Children(child.TimeLimits(60, 60), tmp_path)) as both:
        yield both


@pytest.mark.skipif(not psutil.LINUX, reason="memory is read from /proc")
def test_when_memory_is_short_jobs_run_one_after_another(launch, children, monkeypatch):
    monkeypatch.setattr(two_children, "MOST_BYTES", 0)
    monkeypatch.setattr(child, "MOST_BYTES_BETWEEN_JOBS", 0)
    with ThreadPoolExecutor() as pool, launch.holding_jobs(LARGE_JOB.name):
        earlier = pool.submit(children.run, children.other, LARGE_JOB)
        eventually(lambda: children.other.resident_bytes)
        later = pool.submit(children.run, children.kept, SMALL_JOB)
        with pytest.raises(TimeoutError):
            later.result(timeout=1)
        assert children.kept.resident_bytes == 0
    assert (earlier.result(), later.result()) == (LARGE_JOB.run(), SMALL_JOB.run())
    assert children.kept.resident_bytes == children.other.resident_bytes == 0


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_all_the_reviews_that_wait_for_one_table_get_it(launch, transport):
    server, game = launch.front_end(), long_game(200, 1) | {"M": 3}
    client = getattr(server, transport)
    with ThreadPoolExecutor(30) as pool, launch.holding_jobs():
        asked = [(time.sleep(0.06), pool.submit(client.ask, "review", game))[1] for _ in range(30)]
    assert {len(each.result()["flips"]) for each in asked} == {200}


def test_the_bytes_that_wait_are_bounded_and_the_rest_is_refused_at_once(launch):
    server, game = launch.front_end(), standard_deck(3)
    large = json.dumps(game).encode().ljust(2**20)
    with ThreadPoolExecutor(30) as pool, launch.holding_jobs():
        asked = []
        for _ in range(24):
            asked.append(pool.submit(server.http.post, "/v1/advise", content=large))
            time.sleep(0.1)
        eventually(lambda: sum(each.done() for each in asked) == 8)
        small = pool.submit(server.rest.ask, "advise", game)
        assert server.rest.ask("validate", {"size": 4})["legal"]
    replies = Counter(
        (r.status_code, r.headers.get("retry-after")) for r in (a.result() for a in asked)
    )
    assert replies == {(200, None): 16, (503, "2"): 8}
    assert small.result()["basis"] == "solved"
    assert server.http.post("/v1/advise", content=large).status_code == 200


def test_a_new_install_answers_its_first_forecast_and_others_meanwhile(launch):
    server = launch.front_end(command=["env", f"NUMBA_CACHE_DIR={launch.folder}/numba", COMMAND])
    assert not any(
        "llvmlite" in each.path for each in psutil.Process(server.popen.pid).memory_maps()
    )
    with ThreadPoolExecutor() as pool:
        first, answered = pool.submit(server.rest.ask, "forecast", {"size": 8}), 0
        while not first.done():
            answered += server.rest.ask("validate", {"size": 4})["legal"]
            time.sleep(0.05)
    assert (first.result()["basis"], answered > 10) == ("simulated", True)
