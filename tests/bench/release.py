"""CPU time for real games and for simulations, against the last release's in the same run."""

import itertools
import json
import random
import statistics
import subprocess
import sys
from functools import partial

import numpy as np

from memory_solver import Bot, Game, GameState, OraclePlayer, play, player_at_level
from tests.bench.games import long_game
from tests.bench.measure import CORES, best_seconds, cpu_for, cpu_seconds, on_core, poster, report
from tests.bench.throughput import CALLS, unasked_over_grpc
from tests.support.people import played
from tests.support.reference import standard_deck
from tests.support.releases import last_release

ROUNDS, GAMES, GAMES_WITH_A_BAR = 41, 10, 30
OLD_LEVELS = {3.0: 2, 4.2: 3, 5.3: 4, 6.2: 5, 7.0: 6, 7.7: 7, 8.4: 8}
"""For some levels, the one that played as well in the last release."""
WITH_A_BAR = [(12, 7.0, 5.3), (12, 4.2, 3.0), (12, 7.7, 8.4), (7, 5.3, 6.2), (20, 7.0, 5.3)]
"""Pairs, the person's level and the bot's."""
SIMULATING = """
import json, sys, timeit
from memory_solver import Game, Matchup, Player, simulate

for game, players in json.loads(sys.argv[1]):
    matchup = Matchup.on(Game(**game), [Player(**player) for player in players])
    print(min(timeit.repeat(lambda: simulate(matchup, 10_000), number=1, repeat=6)))
"""
MATCHUPS = {
    "36 pairs, M = 7 for both": ({"size": 72}, [{"capacity": 7}, {"capacity": 7}]),
    "12 pairs, levels 7 and 4": ({"size": 24}, [{"level": 7}, {"level": 4}]),
    "12 pairs, level 4 alone": ({"size": 24}, [{"level": 4}]),
    "8 triples, three players": ({"size": 24, "group_size": 3}, [{"level": 5}] * 3),
}


def _servers(launch):
    old = [*last_release(launch.folder), "-m", "memory_oracle"]
    with on_core(CORES[0]):
        return launch.front_end(), launch.front_end(command=old)


def _compare(what, servers, operation, work, count, target=""):
    """`work(number)` gives a round's bodies, for `count` games. No two rounds share a game."""
    rounds = [
        [cpu_for(server, operation, bodies) * len(bodies) / count for server in servers]
        for bodies in map(work, range(ROUNDS + 1))
    ]
    _report(what, rounds, target)


def _report(what, rounds, target=""):
    """Each round has both servers' seconds. The first only warms them up."""
    ours, theirs = (1000 * statistics.median(each) for each in zip(*rounds[1:], strict=True))
    ratio = statistics.median(new / old for new, old in rounds[1:])
    report(what, f"{ours:.2f} ms", f"{ratio:.2f}x its {theirs:.2f} ms{target}")


def calls_of_a_game(seed):
    """A level 6 person against an M = 7 bot on 12 pairs: the bodies that go to `play`."""
    board = random.Random(seed).sample([f"picture-{key}" for key in range(12)] * 2, 24)
    state, flips, bodies = GameState(board), [], []
    players = [player_at_level(6, seed=seed), OraclePlayer(7, seed=seed)]
    while not state.finished:
        seat = state.player
        flips.append(players[seat].choose(state))
        if state.push(flips[-1]) and seat == 0:
            bots = [{"player": 1, "M": 7}]
            bodies.append({"board": board, "flips": list(flips), "bots": bots, "seed": seed})
    return bodies


def whole_game(launch):
    """A person's whole 12-pair game through `play`, against the last release and the library."""

    def work(number):
        seeds = range(number * GAMES, (number + 1) * GAMES)
        return [body for seed in seeds for body in calls_of_a_game(seed)]

    servers, calls = _servers(launch), work(ROUNDS + 1)
    _compare(
        f"a game of {len(calls) / GAMES:.0f} calls",
        servers,
        "play",
        work,
        GAMES,
        "; target: at most 1x",
    )

    def in_the_library():
        for asked in calls:
            game = Game(board=asked["board"], flips=asked["flips"])
            play(game, [Bot(1, capacity=7)], seed=asked["seed"])

    (library,) = best_seconds(in_the_library)
    served = len(calls) * min(cpu_for(servers[0], "play", calls) for _ in range(5))
    report(
        "the library alone", f"{1000 * library / GAMES:.2f} ms", f"served: {served / library:.1f}x"
    )


def long_games(launch):
    """One request about 200 flips of 52 cards, at M = 7, against the last release."""
    servers = _servers(launch)
    for server in servers:
        server.rest.ask_patiently("advise", standard_deck(7))
    for operation, options in (("validate", {}), ("advise", {"M": 7})):

        def work(number, options=options):
            seeds = range(50 * number, 50 * number + 50)
            return [long_game(200, seed) | options for seed in seeds]

        _compare(operation, servers, operation, work, 50)


def moves(launch):
    """`move` for positions that nobody has asked about, against the last release."""
    servers = _servers(launch)

    def over_rest(server, number):
        post = poster(server)
        with on_core(CORES[-1]):
            for i in range(number * CALLS, (number + 1) * CALLS):
                post("move", None, f"n={501 + i % 500}&k={i // 500}")

    def over_grpc(server, number):
        unasked_over_grpc(server.grpc_address, number)

    def cpu(load, server, number):
        started = cpu_seconds(server)
        load(server, number)
        return (cpu_seconds(server) - started) / CALLS

    for what, load in (("REST", over_rest), ("gRPC", over_grpc)):
        _report(what, [[cpu(load, server, n) for server in servers] for n in range(12)])


def _calls_with_a_bar(pairs, rated, seed, *, old, person=7.0, bot=5.3):
    """The same game for either release, with each player as strong as on the other's scale."""
    game = played({"board": list(range(pairs)) * 2}, [person, bot], seed)
    body = {"board": game.board, "bots": [{"player": 1, "level": OLD_LEVELS[bot] if old else bot}]}
    rating = {"level": person, "low": person - 0.7, "high": person + 0.6}
    if rated:
        body |= {"levels": [OLD_LEVELS[person], None]} if old else {"ratings": [rating, None]}
    calls = [("forecast", body | {"flips": game.flips[:n]}) for n in range(2, len(game.flips), 2)]
    whole = body | {"flips": game.flips}
    return [*calls, ("review", whole), ("rate", {"games": [whole]})]


def game_with_a_bar(launch):
    """A forecast after each attempt, then `review` and `rate`, against the last release."""
    servers = _servers(launch)

    def cpu(server, calls):
        """For each of the three operations."""
        post, seconds = poster(server), dict.fromkeys(("forecast", "review", "rate"), 0.0)
        with on_core(CORES[-1]):
            before = cpu_seconds(server)
            for operation, body in calls:
                post(operation, json.dumps(body))
                seconds[operation] += (now := cpu_seconds(server)) - before
                before = now
        return [*seconds.values()]

    for (pairs, person, bot), rated in itertools.product(WITH_A_BAR, (False, True)):
        calls = partial(_calls_with_a_bar, pairs, rated, person=person, bot=bot)
        rounds = [
            [cpu(server, calls(seed, old=bool(old))) for old, server in enumerate(servers)]
            for seed in range(1000, 1001 + GAMES_WITH_A_BAR)
        ]
        parts, old_parts = 1000 * np.mean(rounds[1:], axis=0)
        ours, theirs = parts.sum(), old_parts.sum()
        asked = (call for seed in range(1000, 1005) for call in calls(seed, old=False))
        widths = (servers[0].rest.ask(*call)["ci95"] for call in asked if call[0] == "forecast")
        ci95 = max(max(each["draws"], *each["wins"]) for each in widths)
        what = (
            f"{pairs} pairs, {'rated' if rated else 'a stranger'} of level {person} against {bot}"
        )
        ratio = f"{ours / theirs:.2f}x its {theirs:.0f} ms; target: 0.33x; ci95 up to {ci95:.4f}"
        report(what, " + ".join(f"{part:.0f}" for part in parts) + " ms", ratio)


def simulations(launch):
    """Games a second in the library, on one core, against the last release."""
    pythons, asked = (
        ([sys.executable], last_release(launch.folder)),
        json.dumps([*MATCHUPS.values()]),
    )

    def seconds(python):
        printed = subprocess.check_output([*python, "-c", SIMULATING, asked], cwd=launch.folder)
        return map(float, printed.split())

    with on_core(CORES[0]):
        rounds = [seconds(python) for _ in range(3) for python in pythons]
    for what, *times in zip(MATCHUPS, *rounds, strict=True):
        ours, theirs = min(times[::2]), min(times[1::2])
        report(what, f"{10_000 / ours:,.0f}/s", f"{theirs / ours:.2f}x the last release")
