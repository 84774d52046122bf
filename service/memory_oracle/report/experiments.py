"""What the report measures. Each point has its labels, and the simulation that fills in its row."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from memory_solver import Game, Opponent, advise, best_move, table_rows

Row = dict[str, Any]

PERFECT = "perfect"
USUAL = 7
LARGEST = 36
PAIRINGS = list(product(("margin", "zwick"), repeat=2))
TABLE_CAPACITIES = (3, 5, 7, 9, None)
CAPACITIES = (*range(13), None)


class Point(NamedTuple):
    labels: Row
    request: dict[str, Any]


def _label(capacity: int | None) -> int | str:
    return PERFECT if capacity is None else capacity


def _player(strategy: str = "margin", capacity: int | None = USUAL, **traits: float) -> Row:
    return {"strategy": strategy, "M": capacity, **traits}


def _point(n: int, first: Row, second: Row, /, **labels: Any) -> Point:
    return Point({"n": n, **labels}, {"n": n, "players": [first, second]})


def moves() -> Iterator[Row]:
    for m in TABLE_CAPACITIES:
        for row in table_rows(LARGEST, m):
            yield {"M": _label(m), **row._asdict()}


def starting_values() -> Iterator[Row]:
    for m, n in product(TABLE_CAPACITIES, range(1, LARGEST + 1)):
        yield {"M": _label(m), "n": n, "value": best_move(n, 0, m).value}


def margin_against_zwick() -> Iterator[Point]:
    for (first, second), n in product(PAIRINGS, range(8, LARGEST + 1)):
        yield _point(n, _player(first), _player(second), first=first, second=second)


def fluctuation() -> Iterator[Point]:
    for sigma, (first, second), n in product(range(6), PAIRINGS, (8, 12, 16, 20, 28, LARGEST)):
        players = _player(first, sigma=sigma), _player(second, sigma=sigma)
        yield _point(n, *players, sigma=sigma, first=first, second=second)


def unequal_capacities() -> Iterator[Point]:
    for first, second in product((*range(3, 11), None), repeat=2):
        players = _player(capacity=first), _player(capacity=second)
        yield _point(24, *players, first_M=_label(first), second_M=_label(second))


def level_scores() -> Iterator[Point]:
    for n, m in product((8, 16, 26), CAPACITIES):
        yield _point(n, _player(capacity=m), _player(capacity=m), M=_label(m))


def decay() -> Iterator[Point]:
    chances = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1)
    for n, chance in product((8, 16, 24), chances):
        yield _point(n, _player(decay=chance), _player(decay=chance), decay=chance)


def win_against_margin() -> Iterator[Point]:
    for (first, second), n in product([("win", "margin"), ("margin", "win")], range(8, 37, 2)):
        yield _point(n, _player(first), _player(second), first=first, second=second)


def difficulty() -> Iterator[Point]:
    """A bot against a casual person, who starts, always turns two new cards, and never passes."""
    for n, person, bot in product((8, 12, 18), (3, 5, USUAL), CAPACITIES):
        players = _player("two_new", person), _player("margin", bot)
        yield _point(n, *players, person_M=person, bot_M=_label(bot))


def levels() -> Iterator[Point]:
    """Each level against the one below, from either seat."""
    for n, level, seat in product((6, 12), range(1, 11), (0, 1)):
        players: list[Row] = [{"level": level}, {"level": level - 1}][:: -1 if seat else 1]
        yield _point(n, players[0], players[1], level=level, seat=seat)


def best_reply() -> Iterator[Point]:
    """The margin table is simulated against `two_new`. The best reply's margin is exact."""
    for theirs, mine in product(range(1, 10), range(1, 13)):
        if theirs <= mine:
            reply = advise(Game(size=24), mine, opponent=Opponent(theirs)).value
            players = _player("margin", mine), _player("two_new", theirs)
            yield _point(12, *players, M=mine, opponent_M=theirs, reply_margin=reply)


SOLVED = (moves, starting_values)
SIMULATED = (
    margin_against_zwick,
    fluctuation,
    unequal_capacities,
    level_scores,
    decay,
    win_against_margin,
    difficulty,
    levels,
    best_reply,
)
