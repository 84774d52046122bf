"""The three moves on plain pairs, and what chance can make of each.

The functions take n and k as integers or as arrays, so a sweep over a whole table and the look-up
of one position share this one statement of the rules.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

Numbers = Any
"""One number, or a numpy array of them."""


class Move(IntEnum):
    PASS = 0
    ONE_NEW = 1
    TWO_NEW = 2

    @property
    def label(self) -> str:
        return self.name.lower()


PREFERENCE = (Move.ONE_NEW, Move.TWO_NEW, Move.PASS)
"""How equally good moves rank. This order reproduces the published tables."""


class Branch(NamedTuple):
    """One way an attempt can end: who is on, the pairs they have just gained, and the position."""

    chance: Numbers
    keeps_turn: bool
    pairs: int
    n: Numbers
    k: Numbers


class Branches(NamedTuple):
    """The branches of turning a new card first."""

    hit: Branch
    """Its partner is remembered: the pair is taken, whichever move was meant."""
    otherwise: dict[Move, list[Branch]]


def allowed(move: Move, k: Numbers, capacity: int) -> Numbers:
    if move is Move.PASS:
        return k >= 2
    if move is Move.ONE_NEW:
        # At capacity 1 the new card pushes out the only card that was safe to turn.
        return (k >= 1) & (capacity >= 2)
    return k >= 0


def attempt(n: Numbers, k: Numbers, capacity: int, one: Numbers = 1.0) -> Branches:
    """What follows a new first card at (n, k). With `one` a Fraction, the chances are exact."""
    least: Any = min if isinstance(n, int) else np.minimum
    room = least(n, capacity)
    # The face-up card is in plain sight even at capacity 0.
    held = least(k + 1, room if capacity else 1)
    cards = n + n
    hit = one * k / (cards - k)
    miss = one - hit
    each = miss / (cards - held)
    fewer, rest = n - 1, held - 1
    return Branches(
        hit=Branch(hit, True, 1, fewer, k - 1),
        otherwise={
            Move.ONE_NEW: [Branch(miss, False, 0, n, least(held, room))],
            Move.TWO_NEW: [
                Branch(each, True, 1, fewer, rest),  # the second card matches the first
                Branch(each * rest, False, 1, fewer, rest),  # or an older one: a gift
                Branch(each * (cards - held - held), False, 0, n, least(held + 1, room)),
            ],
        },
    )
