"""The sets of one key's cards that can be in memory. A set is a number with a bit for each card."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from memory_solver.rating.habits import CHANCE, HABIT


class Sets(NamedTuple):
    width: int
    """The most cards that a key has. With sides, the even bits are on side 0."""
    group_size: int
    sides: bool


class Pull(NamedTuple):
    """What each set of a key makes the player do at one flip. Arrays are by [set, column]."""

    cards: Any
    """By set: how many of its cards lie where this flip may be made, or are face up there."""
    free: Any
    """The chance that it does not draw the player to one of its cards."""
    ways: Any
    """For each card, its share in three ways of being turned: the player is drawn to it; is free,
    and remembers it; is free, and does not. The last entry is for a card that has no bit yet."""


@cache
def pull(sets: Sets, face_up: int, side: int | None, *, alike: int | None) -> Pull:
    """`side` is the only one that may be turned, if the sides decide that. `alike` is the set of
    the face-up cards, if they are of this key and can still match."""
    bits = np.arange(2**sets.width) >> np.arange(sets.width + 1)[:, None] & 1
    has = bits.astype(CHANCE)[..., None]
    on_side = has[::2].sum(axis=0), has[1::2].sum(axis=0)
    cards = has.sum(axis=0) if side is None else on_side[side]
    whole = np.minimum(*on_side) > 0 if sets.sides else cards >= sets.group_size
    face_down = cards - face_up * int(side is None)
    if face_up:
        drawn = np.where(whole, CHANCE(1), HABIT.turns_any_partner) * (face_down > 0)
        # A card that was only named may not be in memory, and then leads the player nowhere.
        drawn = drawn * (0 if alike is None else includes(sets.width)[alike])
    else:
        drawn = np.where(whole, HABIT.takes_a_group, (cards > 1) * HABIT.builds_on_a_part)
    ways = has * drawn / np.maximum(face_down, 1), has * (1 - drawn), (1 - has) * (1 - drawn)
    return Pull(cards[:, 0], 1 - drawn, np.stack(ways, axis=1))


@cache
def includes(width: int) -> Any:
    """By [part, set, 1]: 1 if the set has every card of that part."""
    numbers = np.arange(2**width)
    return (numbers & numbers[:, None] == numbers[:, None]).astype(CHANCE)[..., None]
