"""What a player of each level would remember now, given how this player's attempts have gone."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from memory_solver.game.state import GameState
from memory_solver.players.forgetting import NEVER_FORGETS, Forgetting

# Closer together at both ends, where the evidence changes fastest.
LEVELS = NEVER_FORGETS * np.sin(np.linspace(0, np.pi / 2, 12)) ** 2
MOST_CARDS_OF_A_KEY = 4
"""Of a larger key, only the cards that were seen last are followed."""
SLIP = 0.005
"""The chance of missing a group that is remembered."""
TINY = 1e-9


class Belief:
    """For each level and key, the chance of each set of its cards being in memory.

    A set is a number with a bit for each card. With sides, the even bits are on side 0. Keys are
    treated as independent, and each dud is a key of one card.
    """

    def __init__(self, state: GameState) -> None:
        self._deck, self._rules = state.deck.copy(), state.rules
        self._state = state
        sizes = [size for size, keys in self._deck.make_up() or () for _ in range(keys)]
        self._left = np.array(sizes + [1] * sum(self._deck.duds), np.int64)
        """By key: its cards on the table."""
        self._unnamed = defaultdict(list)
        """The keys that have not been seen, by their size."""
        for index, size in enumerate(self._left.tolist()):
            self._unnamed[size].append(index)
        self._keys: dict[str | int, tuple[int, dict[int, int]]] = {}
        """The index of each key that has been seen, and the bits of its cards, oldest first."""

        self._width = min(max(sizes, default=1), MOST_CARDS_OF_A_KEY)
        sets = np.arange(2**self._width)
        self._held = np.bitwise_count(sets).astype(np.int64)[:, None]
        self._is_group = self._held >= self._rules.group_size
        if self._rules.sides is not None:
            self._is_group = ((sets & 0b0101 > 0) & (sets & 0b1010 > 0))[:, None]
        self._unless_a_group = np.where(self._is_group, SLIP, 1)
        previewed = np.minimum(self._left, self._width) * (state.previewed_in is not None)
        self._chances = np.zeros((LEVELS.size, sets.size, self._left.size))
        self._chances[:, 2**previewed - 1, np.arange(self._left.size)] = 1

    def groups_seen(self) -> Any:
        """For each key of which a whole group has been seen: the groups that are left of it."""
        return (
            self._left[(self._chances[-1] * self._is_group).any(axis=0)] // self._rules.group_size
        )

    def fade(self, turns: int) -> None:
        self._chances = _fading(self._width, turns) @ self._chances

    def see(self, position: int) -> None:
        key, bits = self._key(position)
        if (bit := bits.pop(position, None)) is None:
            sides = 1 + (self._rules.sides is not None)
            own = range(self._deck.side(position), self._width, sides) or [0]
            free = [bit for bit in own if bit not in bits.values()]
            bit = free[0] if free else bits.pop(next(at for at in bits if bits[at] in own))
        bits[position] = bit
        self._set(key, bit, to=1)

    def take(self, positions: tuple[int, ...]) -> None:
        key, bits = self._key(positions[0])
        self._left[key] -= len(positions)
        for position in bits.keys() & positions:
            self._set(key, bits.pop(position), to=0)

    def chance_of_a_match(self) -> Any:
        """By level, of the attempt that a level's bot would make now."""
        chances, rules = self._chances, self._rules
        self._known = (chances * self._is_group).sum(axis=1)
        knows_none = (1 - self._known).prod(axis=1)
        # Then it must turn just the cards that one key lacks. Named together, it gets no help.
        ways = _normalised(chances * self._unless_a_group)
        own, new = self._new_cards(ways)
        lacking = np.maximum(rules.group_size - self._held * (not rules.together), 1)
        for turned in range(rules.group_size):
            gone = turned * (rules.sides is None)
            draw = np.maximum(own - gone, 0) / np.maximum(new - gone, 1)
            ways *= np.where(lacking > turned, draw, 1)
        self._found = knows_none[:, None] * ways.sum(axis=1)
        """These two are by level and key: that the bot takes it, as a known group or by luck."""
        chance = (1 - SLIP) * np.minimum(1 - knows_none + self._found.sum(axis=1), 1)
        # A person can match by luck where a bot of their level would not even try.
        return np.maximum(chance, chance[0] / 3 + TINY)

    def matched(self, position: int) -> None:
        """They took this card's group. That is likelier if they knew no other."""
        key, known = self._key(position)[0], self._known
        own, found = known[:, key, None], self._found[:, key, None]
        rivals = known.sum(axis=1, keepdims=True) - own - known
        without = own / np.maximum(1 + rivals, 1) + found / np.maximum(1 - known, SLIP)
        odds = (own / np.maximum(2 + rivals, 1) + TINY) / (without + TINY)
        self._chances = _normalised(self._chances * np.where(self._is_group, odds[:, None], 1))

    def missed(self) -> None:
        """They knew no group. And the fewer cards were new to them, the likelier their choice."""
        chances = _normalised(self._chances * self._unless_a_group)
        guesses = self._rules.group_size if self._rules.turns_all else 2
        self._chances = _normalised(chances / np.maximum(self._new_cards(chances)[1], 1) ** guesses)

    def _new_cards(self, chances: Any) -> tuple[Any, Any]:
        """For each set: the cards of its key that it lacks, and those expected on the table."""
        own = np.maximum(self._left - self._held, 0)
        expected = (chances * own).sum(axis=1, keepdims=True)
        return own, own + (expected.sum(axis=2, keepdims=True) - expected)

    def _key(self, position: int) -> tuple[int, dict[int, int]]:
        card = self._state.deck.cards[position]
        name = position if card.dud else card.key
        if name not in self._keys:
            size = 1 if card.dud else self._deck.cards_left(card.key)
            self._keys[name] = self._unnamed[size].pop(), {}
        return self._keys[name]

    def _set(self, key: int, bit: int, to: int) -> None:
        self._chances[:, :, key] = self._chances[:, :, key] @ _setting(self._width, bit, to)


def _normalised(chances: Any) -> Any:
    return chances / chances.sum(axis=1, keepdims=True)


@lru_cache(maxsize=256)
def _fading(width: int, turns: int) -> Any:
    """By [level, set after, set before]."""
    keep = Forgetting.at_level(LEVELS).chance_to_keep(turns)[:, None, None]
    before = np.arange(2**width)
    after = before[:, None]
    kept, lost = np.bitwise_count(after), np.bitwise_count(before & ~after)
    return (after & before == after) * keep**kept * (1 - keep) ** lost


@lru_cache(maxsize=64)
def _setting(width: int, bit: int, to: int) -> Any:
    """By [set before, set after]."""
    return np.eye(2**width)[np.arange(2**width) & ~(1 << bit) | to << bit]
