import json
import random
from functools import partial

from tests.bench.measure import CORES, best_seconds, on_core, poster, report
from tests.support.reference import PACK, standard_deck


def long_game(flips, seed=1):
    """Nothing but misses on the standard deck: it can go on for ever, with memory always full."""
    rng = random.Random(seed)
    board = rng.sample(PACK, len(PACK))
    turned = []
    while len(turned) < flips:
        # One suit, so that no pair is ever known: the position with the most choices to weigh.
        turned += rng.sample([p for p, card in enumerate(board) if card.endswith("H")], 2)
    return {"match": "rank", "board": board, "flips": turned}


def scaling(launch):
    """A whole request over REST, on the standard deck at M = 7, with its table loaded."""
    with on_core(CORES[0]):
        server = launch.front_end()
    server.rest.ask_patiently("advise", standard_deck(7))
    post_once = poster(server)

    def post(operation, body, times):
        for _ in range(times):
            post_once(operation, body)

    sizes = (200, 2000, 20_000)
    for operation, options in (("validate", {}), ("advise", {"M": 7}), ("review", {"M": 7})):
        # Every round sends the same number of flips, in one long game or in many short ones.
        repeats = {flips: sizes[-1] // flips for flips in sizes}
        bodies = {flips: json.dumps(long_game(flips) | options) for flips in sizes}
        rounds = best_seconds(*(partial(post, operation, bodies[f], repeats[f]) for f in sizes))
        times = [seconds / repeats[flips] for flips, seconds in zip(sizes, rounds, strict=True)]
        for flips, seconds, before in zip(sizes, times, [None, *times], strict=False):
            growth = f"{seconds / before:.1f}x the line above" if before else ""
            report(f"{operation}, {flips:,} flips", f"{seconds * 1000:.2f} ms", growth)
