"""The server's CPU time for real games, against the first release's in the same run."""

import json
import random
import statistics
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from memory_solver import GameState, OraclePlayer, player_at_level
from tests.bench.games import long_game
from tests.bench.measure import CORES, cpu_seconds, on_core, report
from tests.support.reference import ROOT, standard_deck

FIRST_RELEASE = "aa1f0f9"
ROUNDS, GAMES = 7, 30


def _servers(launch):
    """This one and the first release, which comes from the repository's history."""
    archive = subprocess.check_output(
        ["git", "archive", FIRST_RELEASE, "solver", "service"], cwd=ROOT
    )
    subprocess.run(["tar", "-x", "-C", launch.folder], input=archive, check=True)
    # -S keeps the editable install out.
    path = f"{launch.folder}/solver:{launch.folder}/service:{Path(pytest.__file__).parents[1]}"
    old = ["env", f"PYTHONPATH={path}", sys.executable, "-S", "-m", "memory_oracle"]
    with on_core(CORES[0]):
        return launch.front_end(), launch.front_end(command=old)


def _cpu_for(server, requests):
    connection = HTTPConnection(server.url.removeprefix("http://"))
    started = cpu_seconds(server)
    with on_core(CORES[-1]):
        for operation, body in requests:
            connection.request("POST", f"/v1/{operation}", body)
            reply = connection.getresponse()
            assert reply.status == 200, reply.read()
            reply.read()
    return cpu_seconds(server) - started


def _compare(what, servers, work, count, target):
    """`work(number)` gives each server's requests for a round. No two rounds share a game."""
    rounds = [list(map(_cpu_for, servers, work(number))) for number in range(ROUNDS + 1)][1:]
    ours, theirs = (1000 * statistics.median(each) / count for each in zip(*rounds, strict=True))
    ratio = statistics.median(old / new for new, old in rounds)
    report(what, f"{ours:.2f} ms", f"{ratio:.1f}x less than {theirs:.2f} ms; target: {target}x")


def _one_game(seed):
    """A level 6 person against an M = 7 bot: the requests with `play`, and those without."""
    board = random.Random(seed).sample([f"picture-{key}" for key in range(12)] * 2, 24)
    state, flips, with_play, without = GameState(board), [], [], []
    players = [player_at_level(6, seed=seed), OraclePlayer(7, seed=seed)]
    while not state.finished:
        game, seat = {"board": board, "flips": flips}, state.player
        if seat == 1:
            without.append(("advise", json.dumps(game | {"M": 7, "seed": seed})))
        flips.append(players[seat].choose(state))
        without.append(("validate", json.dumps(game)))
        if state.push(flips[-1]) and seat == 0:
            bots = {"bots": [{"player": 1, "M": 7}], "seed": seed}
            with_play.append(("play", json.dumps(game | bots)))
    return with_play, without


def whole_game(launch):
    """A person's whole 12-pair game: `play`, against `validate` and `advise` for each flip."""

    def work(number):
        games = [_one_game(seed) for seed in range(number * GAMES, (number + 1) * GAMES)]
        return [[request for game in games for request in game[side]] for side in (0, 1)]

    report("round trips a game", " against ".join(f"{len(each) / GAMES:.0f}" for each in work(0)))
    _compare("a game", _servers(launch), work, GAMES, target=10)


def long_games(launch):
    """One request about 200 flips of 52 cards, at M = 7."""
    servers = _servers(launch)
    for server in servers:
        server.rest.ask_patiently("advise", standard_deck(7))
    for operation, options in (("validate", {}), ("advise", {"M": 7})):

        def work(number, operation=operation, options=options):
            games = (
                long_game(200, seed) | options for seed in range(300 * number, 300 * number + 300)
            )
            return [[(operation, json.dumps(game)) for game in games]] * 2

        _compare(operation, servers, work, 300, target=2)
