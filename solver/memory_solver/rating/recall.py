"""What a player of each level would remember of a game, given what this player did.

For each key it keeps the chance of each set of its cards being in memory, as a number with a bit
for each card. The last axis of every array is the level.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.game.state import GameState
from memory_solver.players.levels import chance_to_keep
from memory_solver.players.style import NEVER_FORGETS

LEVELS = np.linspace(0, NEVER_FORGETS, 37)
MAX_CARDS_OF_A_KEY = 4
SLIP = 0.005
"""The chance of a flip that no level would make, such as a safe card."""

ByLevel = NDArray[np.float64]
_KEEP = np.array([chance_to_keep(level) for level in LEVELS])


class _Sets(NamedTuple):
    """Facts about each set of a key's cards, as columns."""

    whole: Any
    """1 if it is enough for a match."""
    on_side: Any
    """How many cards it has on each side."""
    has: Any
    """For each card, 1 if it has it."""


@cache
def _sets(cards: int, group_size: int, sides: bool) -> _Sets:
    has = np.array(
        [[number >> bit & 1 for number in range(2**cards)] for bit in range(cards)], float
    )
    on_side = np.array([has[::2].sum(0), has[1::2].sum(0)] if sides else [has.sum(0), 0 * has[0]])
    whole = on_side.min(axis=0) > 0 if sides else on_side[0] >= group_size
    return _Sets(whole[:, None].astype(float), on_side[..., None], has[..., None])


class Recall:
    def __init__(self, state: GameState) -> None:
        deck, rules = state.deck, state.rules
        self._state = state
        self._width = deck.dealt[-1][0]
        self._sets = _sets(self._width, rules.group_size, rules.sides is not None)
        self._summary = np.concatenate([self._sets.whole[None], self._sets.on_side])[..., 0]
        rows = sum(keys for _, keys in deck.dealt) + sum(deck.duds)
        self._all_chances = np.zeros((rows, 2**self._width, LEVELS.size))
        self._all_chances[:, 0] = 1
        self._chances = self._all_chances[:0]
        """By [key, set, level], for the keys that have been seen."""
        self._rows: dict[str | int, int] = {}
        self._places: dict[int, tuple[int, int]] = {}
        """The row and the bit of each card that has been seen."""
        self._next_bit: dict[tuple[int, int], int] = {}
        self._new_cards: Any = None
        """By side, the expected number that are not in memory."""

    @property
    def size(self) -> int:
        return self._chances.size

    def fade(self, turns: int) -> None:
        forgotten = 1 - _KEEP**turns
        for bit in range(self._width):
            by_bit = self._chances.reshape(-1, 2, 2**bit, LEVELS.size)
            lost = by_bit[:, 1] * forgotten
            by_bit[:, 1] -= lost
            by_bit[:, 0] += lost

    def see(self, position: int) -> None:
        self._set(position, 1)

    def take(self, position: int) -> None:
        self._set(position, 0)

    def first_flip(self, position: int) -> None:
        """It starts a group that they hold, or else they hold none and did not remember it."""
        (row, bit), sets, chances = self._place(position), self._sets, self._chances
        summary = self._summary @ chances
        whole, new_cards = summary[:, 0], self._count_new_cards(summary).sum(axis=0)
        others = np.maximum(1 - whole, 1e-12)
        others[row] = 1
        none_whole, has = others.prod(axis=0), sets.has[bit]

        if_taking = (has * sets.whole) / (
            self._state.rules.group_size * (1 + (1 - others).sum(axis=0))
        )
        if_exploring = (1 - has) * (1 - sets.whole) * (none_whole / new_cards)
        slip, own = SLIP / new_cards, chances[row]
        own_weight = if_taking + if_exploring + slip
        taking, exploring = (own * if_taking).sum(axis=0) + slip, (own * if_exploring).sum(axis=0)
        updated = own * own_weight
        # For another key, a whole group rules exploring out, and would have competed to be taken.
        chances *= taking * (1 - sets.whole / 2) + (1 - sets.whole) * (exploring / others)[:, None]
        chances[row] = updated
        chances /= chances.sum(axis=1, keepdims=True)

    def later_flip(self, position: int) -> ByLevel | None:
        """If the face-up cards can match, returns what the chance was of turning one like them."""
        state, sets = self._state, self._sets
        (row, bit), side = self._place(position), state.deck.side(position)
        if self._new_cards is None:
            self._count_new_cards(self._summary @ self._chances)
        new_cards = np.maximum(
            self._new_cards[side] - (state.rules.sides is None) * len(state.face_up), 1
        )
        if_exploring, chance = (1 - sets.has[bit]) + SLIP, None
        if state.can_still_match(state.face_up):
            held, _ = self._place(state.face_up[0])
            cards = state.deck.cards_left(state.deck.cards[state.face_up[0]].key)
            unknown = cards // (1 if state.rules.sides is None else 2) - sets.on_side[side]
            by_luck = np.clip(unknown / new_cards, 0, 1 - SLIP)
            chance = (self._chances[held] * np.where(sets.whole, 1 - SLIP, by_luck)).sum(axis=0)
            if held == row:
                partners = np.maximum(sets.on_side[side] - (state.rules.sides is None), 1)
                if_taking = (sets.has[bit] + SLIP) / partners
                self._weigh(row, np.where(sets.whole, if_taking, if_exploring / new_cards))
                return chance  # type: ignore[no-any-return]
            self._weigh(held, 1 - sets.whole + SLIP)
        self._weigh(row, if_exploring)
        return chance

    def _count_new_cards(self, summary: Any) -> Any:
        deck = self._state.deck
        each = deck.groups_left * deck.rules.group_size // (1 if deck.rules.sides is None else 2)
        lying = [[each + deck.duds[0]], [(deck.rules.sides is not None) * each + deck.duds[1]]]
        self._new_cards = np.maximum(lying - summary[:, 1:].sum(axis=0), 0.5 * np.sign(lying))
        return self._new_cards

    def _weigh(self, row: int, weights: Any) -> None:
        chances = self._chances[row]
        chances *= weights
        chances /= chances.sum(axis=0)

    def _set(self, position: int, to: int) -> None:
        row, bit = self._place(position)
        by_bit = self._chances[row].reshape(-1, 2, 2**bit, LEVELS.size)
        by_bit[:, to] += by_bit[:, 1 - to]
        by_bit[:, 1 - to] = 0

    def _place(self, position: int) -> tuple[int, int]:
        if position not in self._places:
            deck = self._state.deck
            card, side = deck.cards[position], deck.side(position)
            # Duds match nothing, so each has a row to itself.
            row = self._rows.setdefault(position if card.dud else card.key, len(self._rows))
            bit = self._next_bit.get((row, side), side)
            self._next_bit[row, side] = bit + (1 if deck.rules.sides is None else 2)
            self._places[position] = row, bit
            self._chances = self._all_chances[: len(self._rows)]
        return self._places[position]


class Level(NamedTuple):
    level: float
    low: float
    high: float


def level_of(log_likelihood: ByLevel) -> Level:
    """The mean under a flat prior, and the likeliest levels that together have a chance of 90%."""
    step, fine = LEVELS[1], np.linspace(0, NEVER_FORGETS, 100 * NEVER_FORGETS + 1)
    # Between the grid's levels it follows a parabola: many games make the peak narrow.
    bend, part = np.interp(fine, LEVELS[1:-1], np.diff(log_likelihood, 2)), fine / step % 1
    logs = np.interp(fine, LEVELS, log_likelihood) - bend * part * (1 - part) / 2
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    order = np.argsort(-weights, kind="stable")
    likeliest = fine[order[: np.cumsum(weights[order]).searchsorted(0.9) + 1]]
    mean = weights @ fine
    found = mean, min(likeliest.min(), mean), max(likeliest.max(), mean)
    return Level(*(round(float(each), 2) for each in found))
