"""`forecast` and the review that is built on it: their speed, and how true they come."""

import json
import statistics
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from memory_solver import Game, review
from tests.bench.measure import (
    CORES,
    cpu_for,
    cpu_seconds,
    on_core,
    peak_mib,
    poster,
    report,
    resident_mib,
)
from tests.support import calibration, habits
from tests.support.people import DECKS, played
from tests.support.processes import COMMAND
from tests.support.reference import ROOT

TWELVE_PAIRS = {"board": list(range(12)) * 2}


def _speed_on(server, pairs, levels):
    games = [played({"board": list(range(pairs)) * 2}, levels, seed) for seed in range(100)]
    whole = [{"board": game.board, "flips": game.flips, "levels": levels} for game in games]
    halves = [body | {"flips": body["flips"][: len(body["flips"]) // 4 * 2]} for body in whole]
    bot = {"levels": [levels[0], None], "bots": [{"player": 1, "level": levels[1]}]}
    rated = {"levels": None, "ratings": [{"level": 6.1, "low": 4.9, "high": 7.2}, None]}
    kinds = {
        "validate": ("validate", halves, None),
        "levels known": ("forecast", halves, 7),
        "a stranger and a bot": ("forecast", [b | bot | {"levels": None} for b in halves], 9),
        "a rating and a bot": ("forecast", [body | bot | rated for body in halves], 9),
        "two strangers": ("forecast", [body | {"levels": None} for body in halves], None),
        "with aim": ("forecast", [body | bot | {"aim": 0.6} for body in halves], 20),
        "review": ("review", whole[:20], None),
    }
    rounds = [{name: cpu_for(server, *kind[:2]) for name, kind in kinds.items()} for _ in range(5)]
    for name, (_, _, target) in kinds.items():
        ms = 1000 * statistics.median(each[name] for each in rounds)
        ratio = statistics.median(each[name] / each["validate"] for each in rounds)
        comparison = f"{ratio:.1f}x validate" + f"; target: {target}x" * bool(target)
        report(f"{pairs} pairs, {name}", f"{ms:.2f} ms", comparison)


def forecast_speed(launch):
    """The server's CPU time for a forecast halfway through a game, and for a review."""
    with on_core(CORES[0]):
        server = launch.front_end()
    for pairs, levels in ((12, [5.3, 5.3]), (7, [3, 4]), (20, [7.5, 7])):
        _speed_on(server, pairs, levels)
    too_long = {"board": list(range(500)) * 2, "flips": [0, 1] * 12_500}
    for what, body in (("as played", too_long), ("against best play", too_long | {"M": 7})):
        started = cpu_seconds(server)
        server.rest.refusal("review", body)
        report(
            f"refusing a review of 25,000 flips, {what}", f"{cpu_seconds(server) - started:.2f} s"
        )


def first_forecast(launch):
    """With nothing compiled, and then after a restart: the wait, and another client's meanwhile."""
    command = ["env", f"NUMBA_CACHE_DIR={launch.folder}/numba", COMMAND]
    game = json.dumps({"board": list("abcabc"), "flips": [0, 1]})
    for what in ("a new install", "a restart"):
        server, waits = launch.front_end(command=command, precompute=True), []
        post, idle, started = poster(server), resident_mib(server), time.monotonic()
        with ThreadPoolExecutor() as pool:
            asked = pool.submit(server.rest.ask, "forecast", {"size": 24})
            while not asked.done():
                before = time.monotonic()
                post("validate", game)
                waits.append(1000 * (time.monotonic() - before))
                time.sleep(0.01)
        asked.result()
        others = f"validate: median {statistics.median(waits):.1f} ms, worst {max(waits):.0f} ms"
        report(what, f"{time.monotonic() - started:.1f} s", others)
        report(
            "  memory", f"+{resident_mib(server) - idle:.0f} MiB", f"peak {peak_mib(server):.0f}"
        )
        server.terminate()


def _cases(name, seeds):
    games = ((calibration.game_of_levels(calibration.RULES[name], n), n) for n in seeds)
    return [case for game, seed in games for case in calibration.cases(game, 1, seed)]


def _strangers(habit, level, told, seed):
    game = Game(**habits.game_of(habit, level or 1 + seed % 9, TWELVE_PAIRS, seed, seed * 7 % 10))
    return list(calibration.cases(game if told else replace(game, bots=()), 1, seed))


def forecasts(_):
    """How far the share of wins is from the forecast, in five bands. It draws the lab's picture."""
    figure = Figure((7.5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    with ProcessPoolExecutor() as pool:
        for number, name in enumerate(calibration.RULES):
            parts = pool.map(partial(_cases, name), (range(n, 24_000, 8) for n in range(8)))
            found = [case for part in parts for case in part]
            chances, won, counts = zip(*calibration.bands(found), strict=True)
            worst = max(abs(a - b) for a, b in zip(chances, won, strict=True))
            report(name, f"{worst:.3f}", f"at least {min(counts):,} in a band; target: 0.03")
            axes.plot(chances, won, "os"[number // 10], markersize=4, label=name)
        people = (habits.Person, 0), (habits.HasFewSlots, 4), (habits.SlipsToANeighbour, 0)
        for (habit, level), told in ((each, told) for each in people for told in (True, False)):
            parts = pool.map(partial(_strangers, habit, level, told), range(4000), chunksize=100)
            scores = calibration.brier_scores([case for part in parts for case in part])
            what = (
                f"{habit.__name__} against {'a known' if told else 'an unknown'} bot: Brier score"
            )
            report(what, f"{scores[0]:.3f}", "constant {:.3f}, by score {:.3f}".format(*scores[1:]))
    axes.set(xlabel="forecast chance of winning", ylabel="share of those games that were won")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.25)
    figure.legend(frameon=False, loc="outside right center")
    figure.savefig(ROOT / "docs/images/calibration.png", dpi=110)


def _cost(deck, levels, seed):
    return review(replace(played(deck, levels, seed), levels=levels)).totals[0].cost or 0


def costs(_):
    """The first seat's costs in a game, against what a perfect memory gains."""
    games = [("12 pairs", TWELVE_PAIRS, each) for each in ([2, 2], [4, 4], [6, 6], [7, 4], [5] * 5)]
    games += [("6 triples", DECKS["triples"], each) for each in ([5, 5], [7, 7])]
    with ProcessPoolExecutor() as pool:
        for name, deck, levels in games:
            cost = statistics.mean(pool.map(partial(_cost, deck, levels), range(400), chunksize=20))
            gain = calibration.gain_of_a_perfect_memory(deck, levels)
            ratio = f"{cost / gain:.2f}x {gain:.1f}; target on pairs: 0.7 to 1.15"
            report(f"{name}, levels {levels}", f"{cost:.1f}", ratio)
