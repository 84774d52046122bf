"""Gives each key a number and each of its seen cards a bit, as `recall_filter` needs them."""

from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from memory_solver.game.cards import Card
from memory_solver.game.deck.base import Deck
from memory_solver.rating.recall_filter import SET, SLIP

MOST_CARDS_OF_A_KEY = 4
"""Of a larger key, only the cards that were seen last are followed."""
SIDES = 0b0101, 0b1010
"""The bits that stand for each side's cards."""


class Key:
    def __init__(self, number: int, left: int) -> None:
        self.number, self.left = number, left
        self.bits: dict[int, int] = {}
        """By position, oldest first."""
        self.seen = 0
        """All those bits: the set that a perfect memory holds."""


class Keys:
    def __init__(self, deck: Deck) -> None:
        """The deck is that of the game's start, and its make-up must be known."""
        self._deck, rules, has_sides = deck, deck.rules, deck.rules.sides is not None
        sizes = [size for size, keys in deck.make_up() or () for _ in range(keys)]
        width = min(max(sizes, default=2), MOST_CARDS_OF_A_KEY)
        self.sizes = sizes + [1] * sum(deck.duds)
        self.sets = sets_of(width, rules.group_size, has_sides, rules.together)
        self.whole: set[Key] = set()
        """The keys of which a whole group has been seen."""
        self._is_a_group = self.sets["is_a_group"].tolist()
        self._bits_of_side = [
            bits % (1 << width) for bits in (SIDES if has_sides else [sum(SIDES)])
        ]
        self._named: dict[str | int, Key] = {}
        self._free_numbers = defaultdict[int, list[int]](list)
        """By a key's size."""
        for number, size in enumerate(self.sizes):
            self._free_numbers[size].append(number)

    def see(self, position: int, card: Card) -> tuple[int, int]:
        """Returns the number of its key, and its bit."""
        name = position if card.dud else card.key
        if (key := self._named.get(name)) is None:
            size = 1 if card.dud else self._deck.cards_left(card.key)
            key = self._named[name] = Key(self._free_numbers[size].pop(), size)
        key.bits[position] = bit = key.bits.pop(position, 0) or self._bit_for(position, key)
        return key.number, bit

    def take(self, name: str, positions: tuple[int, ...]) -> tuple[int, list[int]]:
        """Returns the number of the key, and these cards' bits."""
        key = self._named[name]
        bits = [key.bits.pop(position, 0) for position in positions]
        key.left, key.seen = key.left - len(bits), key.seen - sum(bits)
        if not self._is_a_group[key.seen]:
            self.whole.discard(key)
        return key.number, bits

    def shuffle(self) -> None:
        self.whole = set()
        for name, key in list(self._named.items()):
            key.bits, key.seen = {}, 0
            # A dud is known only by where it lay, and a secret preview's face may be a guess.
            if key.left == self.sizes[key.number]:
                self._free_numbers[key.left].append(self._named.pop(name).number)

    def _bit_for(self, position: int, key: Key) -> int:
        """The lowest that is free on its side, or else that of the card which was seen first."""
        own = self._bits_of_side[self._deck.side(position)]
        if not (free := own & ~key.seen):
            return key.bits.pop(next(at for at, bit in key.bits.items() if bit & own))
        key.seen |= (bit := free & -free)
        if self._is_a_group[key.seen]:
            self.whole.add(key)
        return bit


@cache
def sets_of(width: int, group_size: int, sides: bool, together: bool) -> Any:
    def described(cards: int) -> tuple[int, int, int, float]:
        held = cards.bit_count()
        is_a_group = all(cards & side for side in SIDES) if sides else held >= group_size
        # Someone who names the cards together gets no help from those that they remember.
        lacking = group_size if together else max(group_size - held, 1)
        return held, lacking, is_a_group, SLIP if is_a_group else 1.0

    return np.array([*map(described, range(2**width))], SET)
