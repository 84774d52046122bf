from dataclasses import replace
from functools import partial

from memory_solver import Objective
from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.registry import solve
from tests.bench.measure import CORES, best_seconds, on_core, peak_mib, report
from tests.support.reference import standard_deck


def pairs(_):
    """The solver for plain pairs, on one core."""
    large = pair_spec(1000, None)
    exact = pair_spec(200, None, exact=True)
    inexact = replace(exact, exact=False)
    with on_core(CORES[0]):
        at_1000, floats, fractions = best_seconds(
            lambda: solve(large), lambda: solve(inexact), lambda: solve(exact)
        )
    report("n = 1000, perfect recall", f"{at_1000:.3f} s", "target: about 0.1 s")
    report("n = 200, exact", f"{fractions:.3f} s")
    report("n = 200, floats", f"{floats:.3f} s", f"{fractions / floats:.0f}x as fast as exact")


def fours(launch):
    """The standard deck's solver on one core, compiled already, and a worker's peak memory."""
    with on_core(CORES[0]):
        solve(FoursSpec(Objective.MARGIN, 0))
        general = EveryRuleSpec(Objective.MARGIN, SetUp(((4, 13),)))
        ours, theirs = best_seconds(
            partial(solve, FoursSpec(Objective.MARGIN)), partial(solve, general)
        )
        report("perfect recall", f"{ours:.3f} s", f"{theirs / ours:.0f}x the model of every rule")
        for capacity, objective in ((7, "margin"), (9, "margin"), (7, "win")):
            spec = FoursSpec(Objective(objective), capacity)
            (seconds,) = best_seconds(partial(solve, spec), rounds=2)
            report(spec.name, f"{seconds:.2f} s")

    redis = launch.redis()
    worker, server = launch.worker(redis.url), launch.front_end(redis_url=redis.url)
    for capacity, objective in ((7, "win"), (10, "margin"), (11, "margin"), (12, "margin")):
        ask = partial(
            server.rest.ask_patiently, "advise", standard_deck(capacity, objective=objective)
        )
        (seconds,) = best_seconds(ask, rounds=1)
        report(f"first answer for {objective}, M = {capacity}", f"{seconds:.1f} s")
    report("the worker's peak", f"{peak_mib(worker, with_children=True):.0f} MiB", "target: 1 GiB")


LARGEST_REPLIES = {
    "4 players, perfect recall against 9": {"players": 4, "opponent": {"M": 9}},
    "to win, perfect recall against 9": {"objective": "win", "opponent": {"M": 9}},
    "the same, M = 12, no extra turn": {
        "objective": "win",
        "M": 12,
        "extra_turn": False,
        "opponent": {"M": 9},
    },
    "3 players, perfect against 7, no extra turn": {
        "players": 3,
        "extra_turn": False,
        "opponent": {"M": 7},
    },
    "4 players, perfect against 6, no extra turn": {
        "players": 4,
        "extra_turn": False,
        "opponent": {"M": 6},
    },
    "to win, M = 12 against 1, no extra turn": {
        "objective": "win",
        "M": 12,
        "extra_turn": False,
        "opponent": {"M": 1},
    },
}


def replies(launch):
    """The largest best replies, at 36 pairs, and 52 cards alone: from request to first answer."""
    redis = launch.redis()
    with on_core(CORES[0]):
        worker = launch.worker(redis.url)
    server = launch.front_end(redis_url=redis.url)
    for warm_up in ({"size": 4, "opponent": {"M": 1}}, standard_deck(0)):
        server.rest.ask_patiently("advise", warm_up)
    games = {what: {"size": 72} | game for what, game in LARGEST_REPLIES.items()}
    games["12 pairs, M = 7 against 5"] = {"size": 24, "M": 7, "opponent": {"M": 5}}
    games["52 cards alone, M = 12"] = standard_deck(12, players=1)
    for what, game in games.items():
        (seconds,) = best_seconds(partial(server.rest.ask_patiently, "advise", game), rounds=1)
        assert server.rest.ask("advise", game)["basis"] == "solved"
        peak = peak_mib(worker, with_children=True)
        report(
            what, f"{seconds:.1f} s", f"worker's peak so far {peak:.0f} MiB; target: 30 s, 1 GiB"
        )
    report("the front end's peak", f"{peak_mib(server):.0f} MiB")
