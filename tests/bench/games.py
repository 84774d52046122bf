import json
import random
from functools import partial

from memory_oracle.app.games import ADVISE, VALIDATE
from memory_oracle.app.operation import Context
from memory_oracle.schemas.parsing import parse, read_json
from memory_solver.catalog import solved
from tests.bench.measure import CORES, best_seconds, on_core, report
from tests.support.reference import PACK


def long_game(flips):
    """Nothing but misses on the standard deck: it can go on for ever, with memory always full."""
    rng = random.Random(1)
    board = rng.sample(PACK, len(PACK))
    turned = []
    while len(turned) < flips:
        # One suit, so that no pair is ever known: the position with the most choices to weigh.
        turned += rng.sample([p for p, card in enumerate(board) if card.endswith("H")], 2)
    return {"match": "rank", "board": board, "flips": turned}


def answer(operation, body):
    request = parse(operation.request, read_json(body))
    return operation.run(request, Context(solved)).model_dump_json()


def scaling(_):
    """From a request's bytes to its answer's, on the standard deck at M = 7, with tables loaded."""
    for operation, options in ((VALIDATE, {}), (ADVISE, {"M": 7})):
        sizes = (200, 2000, 20_000)
        bodies = [json.dumps(long_game(flips) | options).encode() for flips in sizes]
        with on_core(CORES[0]):
            times = best_seconds(*(partial(answer, operation, body) for body in bodies), rounds=7)
        for flips, seconds, before in zip(sizes, times, [None, *times], strict=False):
            growth = f"{seconds / before:.1f}x the line above" if before else ""
            report(f"{operation.name}, {flips:,} flips", f"{seconds * 1000:.2f} ms", growth)
