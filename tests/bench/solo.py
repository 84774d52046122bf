"""`par`, `rate` and the loop for any rules."""

import itertools
import random
import statistics
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from memory_solver import Bot, Game, Matchup, Objective, Player, rate, simulate, validate
from memory_solver.analysis.par_spec import ParSpec
from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.players.style import Style
from memory_solver.simulation.library_loop import LibraryLoop
from memory_solver.simulation.run import results_of
from tests.bench.measure import CORES, best_seconds, cpu_for, cpu_seconds, on_core, report
from tests.support.habits import HABITS, reading
from tests.support.people import DECKS, played


def any_game(_):
    """The compiled loop on one core, against the library's players in a Python loop."""
    for (name, deck), levels in zip(DECKS.items(), itertools.cycle([[4], [2, 7], [9, 0, 5, 5]])):
        matchup = Matchup.on(Game(**deck), [Player(level=level) for level in levels])
        library = partial(
            results_of, LibraryLoop(matchup, matchup.most_attempts), matchup, range(60)
        )
        simulate(matchup, 1)
        with on_core(CORES[0]):
            slow, fast = best_seconds(library, partial(simulate, matchup, 20_000), rounds=3)
        ratio = f"{slow / 60 / (fast / 20_000):.0f}x; target: 50x, aim 200x"
        report(f"{name}, levels {levels}", f"{20_000 / fast:,.0f}/s", ratio)


def pars(launch):
    """The first answer on 18 pairs through a warm worker, and the same question again."""
    with on_core(CORES[0]):
        server, _ = launch.front_end_and_worker(launch.redis().url)
    server.rest.ask_patiently("par", {"size": 4, "level": 1})
    times = []
    for level in range(11):
        ask = partial(server.rest.ask_patiently, "par", {"size": 36, "level": level})
        times.append([best_seconds(ask, rounds=1)[0] for _ in range(2)])
    first, again = map(max, zip(*times, strict=True))
    report("the slowest level", f"{first:.2f} s", "target: 1 s")
    report("again", f"{1000 * again:.1f} ms")


def together(_):
    """26 pairs on one core: the cost of `together`, and of a par's samples."""
    board = SetUp.of_pairs(26)._replace(turn_all=True)
    boards = board._replace(together=True), board
    matchups = [Matchup(26, (Player(level=6), Player(level=4)), set_up=each) for each in boards]
    with on_core(CORES[0]):
        ours, base = best_seconds(*(solving(EveryRuleSpec(Objective.MARGIN, b)) for b in boards))
        report(
            "solved", f"{1000 * ours:.0f} ms", f"{ours / base:.2f}x the time without; target: 1x"
        )
        ours, base = best_seconds(*(partial(simulate, each, 20_000) for each in matchups))
        report("simulated", f"{20_000 / ours:,.0f}/s", f"{base / ours:.2f}x; target: 0.8x")
        longer, usual = (simulate(each, 20_000).attempts.mean for each in matchups)
        report("by attempts, since its games are longer", f"{base / ours * longer / usual:.2f}x")
        for level in (0, 6, 10):
            specs = (ParSpec.of(SetUp.of_pairs(26), Style.of(level), count) for count in (1000, 0))
            ours, base = best_seconds(*map(solving, specs))
            ratio = f"{ours / base:.2f}x the time without; target: 1.5x"
            report(f"a par at level {level} with 1,000 samples", f"{1000 * ours:.0f} ms", ratio)


def solving(spec):
    return partial(spec.solve, lambda _: None)


def ratings(launch):
    """The server's CPU time to rate one 12-pair game against a bot, against validating it."""
    games = [played({"board": list(range(12)) * 2}, [6, 4], seed) for seed in range(400)]
    games = [replace(game, bots=[Bot(1, 4)]) for game in games]
    bots = [{"player": 1, "level": 4}]
    documents = [{"board": game.board, "flips": game.flips, "bots": bots} for game in games]
    with on_core(CORES[0]):
        server = launch.front_end()
    server.rest.ask_patiently("rate", {"games": documents[:1]})
    rounds = [
        (
            cpu_for(server, "rate", [{"games": [each]} for each in part]),
            cpu_for(server, "validate", part),
        )
        for part in (documents[start::5] for start in range(5))
    ]
    ratio = statistics.median(ours / base for ours, base in rounds)
    too_long = {"board": list(range(12)) * 2, "players": 1, "flips": [0, 1] * 485}
    started = cpu_seconds(server)
    server.rest.refusal("rate", {"games": [too_long] * 200})
    report("refusing 194,000 flips", f"{cpu_seconds(server) - started:.2f} s", "target: 0.5 s")
    report("over REST", f"{1000 * min(rounds)[0]:.1f} ms", f"{ratio:.1f}x")
    ours, base = best_seconds(
        lambda: [rate([g]) for g in games], lambda: list(map(validate, games)), rounds=2
    )
    report("in the library", f"{1000 * ours / len(games):.1f} ms", f"{ours / base:.1f}x")
    few, many = best_seconds(partial(rate, games[:20]), partial(rate, games[:200]), rounds=3)
    report("200 games", f"{many:.2f} s", f"{many / few:.1f}x the time of 20")


def calibration(_):
    """Levels 2 to 8 read from eight games: the error, and how often the interval holds."""
    boards = [(name, deck, False) for name, deck in DECKS.items()]
    boards.append(("pairs after a preview", DECKS["pairs"], True))
    for (name, deck, preview), others in itertools.product(boards, ([], [3])):
        rng, errors, held = random.Random(1), [], 0
        for seed in range(0, 8 * 60, 8):
            level = rng.uniform(2, 8)
            found = rate(
                [played(deck, [level, *others], seed + n, 0, preview, True) for n in range(8)]
            )
            errors.append(found.level - level)
            held += found.low <= level <= found.high
        error = statistics.mean(map(abs, errors))
        what = f"{name}, {'against level 3' if others else 'alone'}"
        report(what, f"{error:.2f}", f"bias {statistics.mean(errors):+.2f}, held {held / 60:.0%}")


def _readings(levels, deck, bot, habit):
    return [reading(habit, level, deck, bot, 25) for level in levels]


def habits(_):
    """Readings from eight games, against the level that gets the same results."""
    boards = (("pairs", (2, 5, 8), 4), ("triples", (3, 5, 7), 5), ("fours", (5, 7), 5))
    for (name, levels, bot), alone in itertools.product(boards, (True, False)):
        found, read = [], partial(_readings, levels, DECKS[name], None if alone else bot)
        with ProcessPoolExecutor() as pool:
            readings = list(pool.map(read, HABITS))
        for habit, own in zip(HABITS, readings, strict=True):
            report(f"{name}, {habit.__name__}", " ".join(f"{each.off:+.2f}" for each in own))
            found += own
        offs, held = [abs(each.off) for each in found], statistics.mean(each.held for each in found)
        beyond = f"{sum(off > 0.4 for off in offs)} of {len(offs)} beyond 0.4; held {held:.0%}"
        what = f"{name}, {'alone' if alone else f'against level {bot}'}: mean and worst"
        report(what, f"{statistics.mean(offs):.2f} {max(offs):.2f}", beyond)
