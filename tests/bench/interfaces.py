"""Every operation through every interface, and the start of the command."""

import itertools
import json
import subprocess
import sys
import time
from functools import partial

import memory_solver as solver
from tests.bench.measure import best_seconds, poster, report
from tests.support.clients import OPERATIONS, as_message
from tests.support.people import played
from tests.support.processes import COMMAND, environment

RATING = {"level": 6.4, "low": 5.5, "high": 7.2}


def _requests(pairs, games):
    deck = {"board": [f"picture-{key}" for key in range(pairs)] * 2}
    whole = [played(deck, [6.4, 6], seed) for seed in range(games)]
    bots = [{"player": 1, "level": 6}]
    whole = [{"board": game.board, "flips": game.flips, "bots": bots} for game in whole]
    half = whole[0] | {"flips": whole[0]["flips"][: len(whole[0]["flips"]) // 4 * 2], "seed": 1}
    return {
        "move": {"n": pairs, "k": 3, "M": 7},
        "table": {"n": pairs, "M": 7},
        "validate": half,
        "advise": half | {"level": 10},
        "play": half,
        "forecast": half | {"ratings": [RATING, None]},
        "review": whole[0],
        "par": deck | {"rating": RATING},
        "rate": {"games": whole, "rating": RATING},
    }


def _in_the_library(operation, body):
    if operation == "move":
        return partial(solver.best_move, *body.values())
    if operation == "table":
        return lambda: list(solver.table_rows(*body.values()))
    if operation == "rate":
        return lambda: solver.rate([solver.Game(**game) for game in body["games"]], rating=RATING)
    return lambda: getattr(solver, operation)(solver.Game(**body))


def _command(launch, operation, body):
    (file := launch.folder / f"{operation}.json").write_text(json.dumps(body))
    arguments = [file]
    if operation in ("move", "table"):
        arguments = [body["n"], *([body["k"]] if "k" in body else []), "-M", body["M"]]
    env = environment(cache_dir=launch.cache_dir)
    return partial(subprocess.check_output, [COMMAND, operation, *map(str, arguments)], env=env)


def interfaces(launch):
    """Milliseconds until the answer, once tables are loaded: library, REST, gRPC and command."""
    server = launch.front_end()
    post = poster(server)
    for pairs, games in ((5, 1), (40, 20)):
        for operation, body in _requests(pairs, games).items():
            server.rest.ask_patiently(operation, body)
            rest = partial(post, operation, json.dumps(body))
            if "n" in body:
                rest = partial(post, operation, None, "&".join(f"{k}={v}" for k, v in body.items()))
            grpc = partial(
                getattr(server.grpc.stub, OPERATIONS[operation][2]), as_message(operation, body)
            )
            times = best_seconds(_in_the_library(operation, body), rest, grpc, rounds=15)
            times += best_seconds(_command(launch, operation, body), rounds=3)
            report(f"{operation}, {pairs} pairs", "".join(f"{1000 * each:9.2f}" for each in times))
        _simulations(launch, server, pairs)


def _simulations(launch, server, pairs):
    """Each has a new seed, since a result is kept."""
    seeds, players = itertools.count(), [{"level": 6}] * 2
    bodies = ({"n": pairs, "players": players, "games": 10_000, "seed": seed} for seed in seeds)

    def in_the_library():
        solver.simulate(solver.Matchup(pairs, (solver.Player(level=6),) * 2), 10_000)

    def polled(client):
        found = client.ask("create_simulation", next(bodies))
        while not found.get("result"):
            time.sleep(0.002)
            found = client.ask("get_simulation", {"id": found["id"]})

    times = best_seconds(in_the_library, lambda: polled(server.rest), lambda: polled(server.grpc))
    times += best_seconds(lambda: _command(launch, "simulate", next(bodies))(), rounds=3)
    report(f"simulate, {pairs} pairs", "".join(f"{1000 * each:9.2f}" for each in times))


def command_start(_):
    """The whole time of a command, against importing numpy, typer and pydantic."""
    baseline = [sys.executable, "-c", "import numpy, typer, pydantic"]
    for arguments in ("move 26 5 -M 7", "--version"):
        commands = [COMMAND, *arguments.split()], baseline
        runs = (partial(subprocess.check_output, each, env=environment()) for each in commands)
        ours, base = best_seconds(*runs, rounds=20)
        report(arguments, f"{1000 * ours:.0f} ms", f"{ours / base:.2f}x; target: 2x")
