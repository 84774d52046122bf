"""What a well-behaved client sees while Redis, or another client, misbehaves."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx

from memory_oracle.schemas.limits import MAX_BODY_BYTES
from tests.bench.measure import best_seconds, cpu_seconds, peak_mib, report
from tests.support.clients import Rest
from tests.support.processes import eventually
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


def cold_par(launch):
    """A par that nobody has asked for before, beside another client's slow jobs."""
    levels = (6 + step / 1000 for step in itertools.count())
    long_games = {"n": 50, "group_size": 4, "turn_all": True, "players": [{"M": 1}] * 16}

    def seconds(server):
        ask = partial(server.rest.ask_patiently, "par", {"size": 24, "level": next(levels)})
        return best_seconds(ask, rounds=1)[0]

    def long_batch(server):
        server.rest.ask("create_simulation", long_games | {"games": 8})

    def abandoned_pars(server):
        for level in itertools.islice(levels, 60):
            with suppress(httpx.TimeoutException):
                server.http.post("/v1/par", json={"size": 100, "level": level}, timeout=0.02)

    for with_redis, trouble in itertools.product((True, False), (long_batch, abandoned_pars)):
        settings = {"redis_url": launch.redis().url} if with_redis else {}
        workers = [launch.worker(**settings)] if with_redis else []
        server = launch.front_end(**settings)
        seconds(server)
        calm = statistics.median(seconds(server) for _ in range(5))
        trouble(server)
        eventually(partial([server, *workers][-1].metric, "queue_length"))
        worst = max(seconds(server) for _ in range(5))
        what = f"worst of 5 beside {trouble.__name__}, {'with' if with_redis else 'no'} Redis"
        report(what, f"{worst:.2f} s", f"{worst / calm:.1f}x undisturbed; target: 3x or 1 s")
        for process in (server, *workers):
            process.kill()


def _past_the_limits():
    """Each with its name, and a function that sends it to a server."""

    def rest(path, body):
        def send(server):
            # Eight such bodies do not fit into the front end at once.
            while (status := server.http.post(f"/v1/{path}", content=body).status_code) == 503:
                time.sleep(1)
            return status in (413, 422)

        return send

    def over_grpc(method, wire):
        path = f"/memory_oracle.v1.OracleService/{method}"
        return lambda server: server.grpc.channel.unary_unary(path).future(wire).exception()

    def filled(template, item):
        return template % ",".join([item] * ((MAX_BODY_BYTES - 100) // (len(item) + 1)))

    tangled = "a" + "\u0301" * 40_000 + "\u0316" * 40_000
    return {
        "a key of 80,000 accents": rest("validate", f'{{"board": ["{tangled}"]}}'),
        "a key of 4 MiB": rest("validate", filled('{"board": ["%s"]}', "x")),
        "4 MiB of players": rest("simulations", filled('{"n": 8, "players": [%s]}', "{}")),
        "4 MiB of flips": rest("advise", filled('{"size": 8, "flips": [%s]}', "0")),
        "4 MiB of cards": rest("advise", filled('{"board": [%s]}', '"ab"')),
        "4 MiB of fields": rest("advise", filled("{%s}", '"ab":0')),
        "two million gRPC flips": over_grpc("Validate", b"\x4a\x00" * 2 * 10**6),
    }


def refused(launch):
    """The server's CPU time to refuse a request, and its memory when eight clients send them."""
    server = launch.front_end()
    before = peak_mib(server)
    for what, send in _past_the_limits().items():
        started = cpu_seconds(server)
        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(send, [server] * 40))
        report(what, f"{(cpu_seconds(server) - started) / 40:.3f} s", "target: 0.5 s")
    after = peak_mib(server)
    report("peak", f"{after:.0f} MiB", f"{after / before:.1f}x before; target: 330 MiB")
