"""Which positions a table holds, and where.

A table holds every position that its deal can lead to. `positions` has their codes in order, and
`values` has for each a value by the seat that is on and by the lead.
"""

import math
from collections import Counter
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product

import numpy as np
from numpy.typing import NDArray

from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.transitions import NEW_DUDS, Key

MAX_SIZE = 6_000_000
"""The one budget: positions, times the kinds of key and the values that each position has."""
MAX_CARDS = 400
MAX_CARDS_OF_A_KEY = 24
"""Past these two, a table's size is not even worked out."""


@lru_cache(maxsize=4096)
def size_of(board: SetUp, values: int) -> float:
    """Of a table with this many values for each position."""
    if board.cards > MAX_CARDS or board.make_up[-1][0] > MAX_CARDS_OF_A_KEY:
        return math.inf
    kinds = sum(len(_kinds(board.sides, cards)) for cards in _key_sizes(board))
    return count_positions(board) * (kinds + values)


@cache
def _kinds(sides: bool, cards: int) -> list[Key]:
    """Every kind of key with this many cards left."""
    each = (cards // 2, cards // 2) if sides else (cards, 0)
    known = product(range(each[0] + 1), range(each[1] + 1))
    return [Key((a, b), (each[0] - a, each[1] - b)) for a, b in known]


def _key_sizes(board: SetUp) -> dict[int, int]:
    """For each number of cards, largest first: how many keys can have at least that many."""
    sizes = range(board.make_up[-1][0], 0, -board.group_size)
    return {size: sum(keys for cards, keys in board.make_up if cards >= size) for size in sizes}


def count_positions(board: SetUp) -> int:
    ways = Counter({0: 1})  # By the number of keys so far.
    for cards, room in _key_sizes(board).items():
        kinds, before, ways = len(_kinds(board.sides, cards)), ways, Counter[int]()
        for used, count in before.items():
            for more in range(room - used + 1):
                ways[used + more] += count * math.comb(more + kinds - 1, more)
    return ways.total() * (board.duds[0] + 1) * (board.duds[1] + 1)


def every_position(board: SetUp) -> tuple[list[Key], NDArray[np.int16]]:
    """The kinds of key, and by [kind, position] how many there are."""
    limits = [
        (key, room) for n, room in _key_sizes(board).items() for key in _kinds(board.sides, n)
    ]
    limits += [(dud, most) for dud, most in zip(NEW_DUDS, board.duds, strict=True) if most]
    counts, used = np.zeros((0, 1), np.int16), np.zeros(1, np.int64)
    for key, room in limits:
        options = np.full_like(used, room + 1) if key.dud else room - used + 1
        source = np.repeat(np.arange(used.size), options)
        more = np.arange(source.size) - (np.cumsum(options) - options)[source]
        counts, used = np.vstack([counts[:, source], more.astype(np.int16)]), used[source] + more
    return [key for key, _ in limits], counts


@cache
def code_of(key: Key | None) -> int:
    """A position's code is the sum of its keys' codes, modulo 2^64. So a flip adds a constant."""
    return 0 if key is None else int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest())


def as_int64(code: int) -> int:
    return (code + 2**63) % 2**64 - 2**63
