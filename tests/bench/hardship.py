"""What a well-behaved client sees while Redis, or another client, misbehaves."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from memory_oracle.limits import MAX_BODY_BYTES
from tests.bench.measure import best_seconds, peak_mib, report
from tests.support.clients import Rest
from tests.support.reference import standard_deck

WALK_SECONDS = 90


def _latencies(client, seconds):
    """Of questions that were not asked before, so that no kept answer helps."""
    found, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline:
        question = {"n": 26, "k": 5, "M": 7, "_": time.monotonic_ns()}
        found += best_seconds(partial(client.ask, "move", question), rounds=1)
        time.sleep(0.01)
    return [1000 * statistics.quantiles(found, n=100)[percent - 1] for percent in (50, 99)]


def walker(launch):
    """Eight connections walk through every M with the costliest questions."""
    server = launch.front_end()
    calm = _latencies(server.rest, 3)
    capacities, deadline = itertools.cycle(range(999, 0, -1)), time.monotonic() + WALK_SECONDS

    def walk(_):
        http = Rest(server.url).http
        while time.monotonic() < deadline:
            m = next(capacities)
            http.get(f"/v1/move?n=1000&k=0&M={m}")
            http.get(f"/v1/move?n=100&k=0&M={m % 100}&objective=win")
            http.get(f"/v1/table?n=1000&M={m % 99}")
            http.post(
                "/v1/advise", json=standard_deck(m % 13, objective=("margin", "win")[m // 13 % 2])
            )
            if m % 8 == 0:
                http.get(f"/v1/move?n=200&k=0&M={m % 200}&exact=true")

    with ThreadPoolExecutor(8) as pool:
        walks = pool.map(walk, range(8))
        busy = _latencies(server.rest, WALK_SECONDS)
        list(walks)
    for name, during, before in zip(("median", "p99"), busy, calm, strict=True):
        report(f"another client's {name}", f"{during:.1f} ms", f"{before:.1f} ms undisturbed")
    solves = server.metric("solve_seconds_count")
    report(f"peak after {solves:.0f} solves", f"{peak_mib(server):.0f} MiB", "target: 500 MiB")


def frozen(launch):
    """The first answer from a large table that is not loaded, when Redis has just frozen."""
    redis = launch.redis()
    server = launch.front_end(redis_url=redis.url, redis_timeout_seconds="")  # The default.

    def first_answer(capacity):
        ask = partial(server.rest.ask, "move", {"n": 1000, "k": 0, "M": capacity})
        return best_seconds(ask, rounds=1)[0]

    healthy = first_answer(900)
    redis.freeze()
    for what, capacity in (("just frozen", 901), ("known to be frozen", 902)):
        seconds = first_answer(capacity)
        report(what, f"{seconds:.2f} s", f"{seconds / healthy:.1f}x healthy; target: 1 s")


def refused(launch):
    """Memory after 200 bodies of the largest size have been refused, on each transport."""
    server = launch.front_end()
    before = peak_mib(server)
    game = {"board": ["x" * (MAX_BODY_BYTES - 100)]}
    for client in (server.rest, server.grpc):
        for _ in range(200):
            client.refusal("validate", game)
    after = peak_mib(server)
    report("peak", f"{after:.0f} MiB", f"{after / before:.1f}x before")
