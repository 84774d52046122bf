"""An ordinary game beside the costliest legal requests that we know."""

import itertools
import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from threading import Event

from memory_oracle.schemas.limits import MAX_CARDS, MAX_FLIPS
from memory_solver import Bot, Game, play
from tests.bench.measure import CORES, best_seconds, on_core, peak_mib, poster, report
from tests.bench.release import calls_of_a_game


def _costly():
    """Each with its name, and the paths and bodies to send in turn."""

    def post(path, body):
        return [(f"/v1/{path}", json.dumps(body).encode())]

    board = random.Random(1).sample(list(range(26)) * 2, 52)
    casual = [f.position for f in play(Game(board=board), [Bot(0, 4), Bot(1, 4)], seed=1).flips]
    large = [f"picture-{position // 2}" for position in range(MAX_CARDS)]
    spots = (2 * flip % MAX_CARDS for flip in range(MAX_FLIPS))
    misses = [{"position": at, "card": large[at], "atMs": 0} for at in spots]
    one_key = {"board": ["a"] * MAX_CARDS, "sides": [0] * 2000 + [1] * 2000}
    shown = [{"event": "show", "position": at} for at in range(MAX_CARDS)]
    two_bots = [{"player": seat, "level": 9} for seat in (0, 1)]
    return {
        "a review that searches": post(
            "review", {"board": board, "flips": casual, "opponent": {"M": 5}}
        ),
        "the longest forecasts": post(
            "forecast", {"size": 4000, "players": 16, "levels": [0] * 16}
        ),
        "forecasts with an aim, of 52 cards": post(
            "forecast", {"board": board, "flips": casual[:200], "bots": two_bots[1:], "aim": 0.5}
        ),
        "a review as played, of 52 cards": post("review", {"board": board, "flips": casual}),
        "a review of the largest game": post("review", {"board": large, "flips": misses}),
        "the largest game, validated": post(
            "validate", {"board": large, "flips": misses, "reveal_ms": 0}
        ),
        "bots on 4,000 cards of one key": post(
            "play", one_key | {"flips": shown, "bots": [{"player": 0, "level": 9}]}
        ),
        "7,800 flips in 16 KiB": post("advise", {"board": list("abcabc"), "flips": [0, 1] * 3900}),
        "200 flips, just quick enough for no lane": post(
            "advise", {"board": list("abcabc"), "flips": [0, 1] * 100}
        ),
        "270 flips, just few enough for no thread": post(
            "advise", {"board": list("abcabc"), "flips": [0, 1] * 135}
        ),
        "two bots' whole game": post(
            "play", {"board": list(range(12)) * 2, "bots": two_bots, "seed": 1}
        ),
        "tables of 100,000 rows": [("/v1/table?n=1000&M=99", None)],
        "unsolved fractions": [
            (f"/v1/move?n=200&k=0&exact=true&M={m}", None) for m in range(99, 199)
        ],
        "unsolved tables of two kinds": [
            (f"/v1/move?k=0&M={m}&{kind}", None)
            for m in range(30, 99)
            for kind in ("n=100&objective=win", "n=200&exact=true")
        ],
    }


def _median_ms(post, bodies, seconds):
    found, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline:
        found += best_seconds(partial(post, "play", next(bodies)), rounds=1)
    return 1000 * statistics.median(found)


def neighbours(launch):
    """The median time of a 12-pair `play` beside two costly clients, against beside nobody."""
    with on_core(CORES[0]):
        server = launch.front_end()
    server.rest.ask_patiently("advise", {"size": 52, "opponent": {"M": 5}})
    server.rest.ask_patiently("forecast", {"size": 4})
    post, bodies = (
        poster(server),
        itertools.cycle([json.dumps(body) for n in range(200) for body in calls_of_a_game(n)]),
    )

    def keep_sending(requests, stop):
        connection = HTTPConnection(server.url.removeprefix("http://"))
        while not stop.is_set():
            path, body = next(requests)
            connection.request("POST" if body else "GET", path, body)
            reply = connection.getresponse()
            answer = reply.read()
            assert reply.status == 200 or b"too many for one review" in answer, answer

    with on_core(CORES[-1]):
        for what, requests in _costly().items():
            calm, stop, requests = _median_ms(post, bodies, 1.5), Event(), itertools.cycle(requests)
            with ThreadPoolExecutor() as pool:
                clients = [pool.submit(keep_sending, requests, stop) for _ in range(2)]
                busy = _median_ms(post, bodies, 3)
                stop.set()
            for client in clients:
                client.result()
            report(what, f"{busy:.1f} ms", f"{busy / calm:.1f}x {calm:.1f} ms; target: at most 3x")
    report("the front end's peak", f"{peak_mib(server):.0f} MiB")
