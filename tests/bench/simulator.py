import itertools
import random
from functools import partial

from memory_oracle.schemas.simulations import SimulationRequest
from memory_solver import Move, simulate, table_rows
from tests.bench.measure import CORES, best_seconds, on_core, peak_mib, report
from tests.support.processes import eventually

N, M = 36, 7
SAME = [{"strategy": "margin", "M": M}, {"strategy": "zwick", "M": M}]
UNEQUAL = [{"M": M}, {"M": M + 1}]


def plain_games(games, moves, rng):
    """The baseline: two margin players with one memory, in ordinary Python."""

    def see(position):
        key = board[position] // 2
        slots[key] = slots.pop(key, set()) | {position}
        if len(slots) > M:
            del slots[next(iter(slots))]

    for _ in range(games):
        board = rng.sample(range(2 * N), 2 * N)
        table, slots, passes = set(range(2 * N)), {}, 0
        while table and passes < 2:
            known = [position for positions in slots.values() for position in positions]
            pair = next((list(each) for each in slots.values() if len(each) == 2), None)
            move = None if pair else moves[len(table) // 2, len(known)]
            if pair or move == Move.PASS:
                first, second = pair or rng.sample(known, 2)
                see(first)
            else:
                first = rng.choice([position for position in table if position not in known])
                see(first)
                known = {position for positions in slots.values() for position in positions}
                partner = slots[board[first] // 2] - {first}
                others = known - {first} if move == Move.ONE_NEW else table - known
                second = rng.choice(list(partner or others))
            see(second)
            passes = passes + 1 if move == Move.PASS else 0
            if board[first] // 2 == board[second] // 2:
                del slots[board[first] // 2]
                table -= {first, second}


def games(launch):
    """Games a second at n = 36 and M = 7, compiled already."""
    moves = {(n, k): move for n, k, move, _ in table_rows(N, M)}
    matchups = [SimulationRequest(n=N, players=players).matchup() for players in (SAME, UNEQUAL)]
    with on_core(CORES[0]):
        plain, same, unequal = best_seconds(
            partial(plain_games, 1000, moves, random.Random(1)),
            *(partial(simulate, matchup, 100_000) for matchup in matchups),
        )
    report("a plain Python loop", f"{1000 / plain:,.0f}/s")
    for what, seconds in (("one core", same), ("one core, unequal memories", unequal)):
        report(
            what, f"{100_000 / seconds:,.0f}/s", f"{100 * plain / seconds:.0f}x; target: 60 to 140x"
        )

    seeds = itertools.count()  # A repeated request would be answered from the cache.

    def command(cores):
        flags = ("-n", N, "-p", f"M={M}", "-p", f"zwick,M={M}", "--games", 5_000_000)
        launch.cli("simulate", *flags, "--seed", next(seeds), "--cores", cores).check_returncode()

    one, two = best_seconds(partial(command, 1), partial(command, 2), rounds=3)
    ratio = f"{one / two:.2f}x one core; target: 1.6x"
    report("`simulate` on two cores, start-up included", f"{5_000_000 / two:,.0f}/s", ratio)

    redis = launch.redis()
    server, worker = launch.front_end_and_worker(redis.url)
    for count in (10_000, 1_000_000):
        request = {"n": N, "games": count, "players": SAME}
        eventually(lambda request=request: server.rest.ask("create_simulation", request)["result"])
        report(
            f"a worker's peak after {count:,} games",
            f"{peak_mib(worker, with_children=True):.0f} MiB",
        )


def whole_report(launch):
    """`memory-oracle report` at 100,000 games a point, with nothing cached."""
    (seconds,) = best_seconds(
        lambda: launch.cli("report", "--out", "out").check_returncode(), rounds=1
    )
    report(f"on {len(CORES)} cores", f"{seconds:.0f} s", "target: 300 s")
