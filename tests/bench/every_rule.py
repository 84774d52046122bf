"""The model of every rule, beside a plain recursion."""

import sys
from functools import cache, partial

from memory_solver import Game, advise
from memory_solver.game.replay import Replay
from memory_solver.models.every_rule.transitions import START, Ending, every_flip, turn
from memory_solver.models.every_rule.view import KindsOfKeys
from memory_solver.models.memory import Memory
from memory_solver.models.spec import Moment
from memory_solver.players.oracle import OraclePlayer
from tests.bench.measure import CORES, best_seconds, on_core, peak_mib, report
from tests.support.processes import COMMAND

SMALL = {
    "12 pairs and a dud": {"size": 25, "duds": ["bomb"]},
    "12 pairs, two sides": {"size": 24, "sides": [0, 1] * 12},
    "8 triples, all three turned": {"size": 24, "group_size": 3, "turn_all": True},
    "6 groups of four": {"size": 24, "group_size": 4},
    "6 ranks of four cards": {"size": 24, "match": "rank"},
}
LARGE = {
    "36 pairs and 4 duds": {"size": 76, "duds": ["bomb"] * 4},
    "26 pairs, two sides": {"size": 52, "sides": [0, 1] * 26},
    "18 triples": {"size": 54, "group_size": 3},
    "52 cards in groups of four": {"size": 52, "match": "rank", "group_size": 4},
    "52 cards and two jokers": {"size": 54, "match": "rank", "jokers": True},
    "the same, four players": {
        "size": 54,
        "match": "rank",
        "jokers": True,
        "players": 4,
        "opponent": {},
    },
    "36 cards with jokers and duds, to win": {
        "size": 36,
        "match": "rank",
        "jokers": True,
        "duds": ["bomb"] * 2,
        "objective": "win",
    },
    "190 pairs, no extra turn": {"size": 380, "extra_turn": False},
}
TOO_LARGE_FOR_A_RECURSION = list(LARGE)[4:]


def _recursion_seconds(rules):
    """A memoised recursion in plain Python, over the same positions and the same transitions."""
    state = Replay(Game(**rules), timed=False).state
    setting = OraclePlayer().models(state)[0][0]
    ruleset = setting.set_up
    fresh = KindsOfKeys(Moment(state, setting, Memory(None), None)).situation

    @cache
    def value(position, after_pass):
        if all(key.dud for key, _ in position.keys):
            return 0.0
        flips = every_flip(ruleset, position.attempt, dict(position.keys)).values()
        draws = ([(card, count) for card, count in draw if count > 0] for draw in flips)
        return max(
            sum(count * after(position, after_pass, card) for card, count in draw)
            / sum(count for _, count in draw)
            for draw in draws
            if draw
        )

    def after(position, after_pass, card):
        step = turn(ruleset, position.attempt, card)
        then = position.after(step)
        if not isinstance(step.then, Ending):
            return value(then, after_pass and not card.new)
        passed = step.then is Ending.PASS
        if passed and after_pass:
            return 0.0
        rest = value(then._replace(attempt=START), passed)
        return 1 + rest if step.then is Ending.MATCH else -rest

    (seconds,) = best_seconds(partial(value, fresh, False), rounds=1)
    assert abs(value(fresh, False) - advise(Game(**rules)).value) < 1e-9
    return seconds


def every_rule(launch):
    """The time to the first answer: small boards on a cold server, large ones by a worker."""
    sys.setrecursionlimit(100_000)
    redis = launch.redis()
    with on_core(CORES[0]):
        server, worker = launch.front_end_and_worker(redis.url)
        for what, game in (SMALL | LARGE).items():
            ask = server.rest.ask if what in SMALL else server.rest.ask_patiently
            (seconds,) = best_seconds(partial(ask, "advise", game), rounds=1)
            assert server.rest.ask("advise", game)["basis"] == "solved"
            ratio = ""
            if what not in TOO_LARGE_FOR_A_RECURSION:
                ratio = f"{_recursion_seconds(game) / seconds:.1f}x as fast as the recursion"
            report(what, f"{seconds:.2f} s", ratio)
    report("the worker's peak", f"{peak_mib(worker, with_children=True):.0f} MiB", "target: 1 GiB")


def cold_start(launch):
    """Level 10 on 52 cards, from a front end that has compiled and solved nothing."""
    server = launch.front_end(
        command=["env", f"NUMBA_CACHE_DIR={launch.folder}/numba", COMMAND], precompute=True
    )
    game = {"size": 52, "match": "rank", "level": 10}
    (seconds,) = best_seconds(partial(server.rest.ask_patiently, "advise", game), rounds=1)
    report("the first answer", f"{seconds:.1f} s")
