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
MODEL_ERROR = 0.15
"""Keys are treated as independent, and are not quite. No interval is narrower than this allows."""

ByLevel = NDArray[np.float64]
_KEEP = np.array([chance_to_keep(level) for level in LEVELS])


class _Sets(NamedTuple):
    """Facts about each set of a key's cards, as columns."""

    whole: Any
    """1 if it is enough for a match."""
    not_whole: Any
    starts: Any
    """The cards that a match could be started with, each as likely as another."""
    on_side: Any
    """How many cards it has on each side."""
    on_both_sides: Any
    has: Any
    """For each card, 1 if it has it."""


@cache
def _sets(cards: int, group_size: int, sides: bool) -> _Sets:
    has = np.array(
        [[number >> bit & 1 for number in range(2**cards)] for bit in range(cards)], float
    )
    on_side = np.array([has[::2].sum(0), has[1::2].sum(0)] if sides else [has.sum(0), 0 * has[0]])
    whole = on_side.min(axis=0) > 0 if sides else on_side[0] >= group_size
    whole, held = whole[:, None].astype(float), has.sum(0)[:, None]
    return _Sets(whole, 1 - whole, whole * held, on_side[..., None], held, has[..., None])


class Recall:
    def __init__(self, state: GameState) -> None:
        deck, rules = state.deck, state.rules
        self._state = state
        self._width = deck.dealt[-1][0]
        self._sets = _sets(self._width, rules.group_size, rules.sides is not None)
        rows = sum(keys for _, keys in deck.dealt) + sum(deck.duds)
        self._all_chances = np.zeros((rows, 2**self._width, LEVELS.size))
        self._all_chances[:, 0] = 1
        self._chances = self._all_chances[:0]
        """By [key, set, level], for the keys that have been seen."""
        self._rows: dict[str | int, int] = {}
        self._places: dict[int, tuple[int, int]] = {}
        """The row and the bit of each card that has been seen."""
        self._next_bit: dict[tuple[int, int], int] = {}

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
        has, each_new_card = sets.has[bit], self._chance_of_a_new_card(None)
        whole = sets.whole[:, 0] @ chances
        whole[row] = 0
        not_whole = np.maximum(1 - whole, 1e-12)
        starts, broken = sets.starts, sets.not_whole
        expected_starts = starts[:, 0] @ chances
        expected_starts[row] = 0
        rivals = expected_starts.sum(axis=0)

        if_taking = has * sets.whole / np.maximum(starts + rivals, 1) + SLIP * each_new_card[row]
        if_exploring = (1 - has) * broken * not_whole.prod(axis=0)
        # Another whole group rules exploring out, and would have competed to be taken.
        exploring_allowed = broken / not_whole[:, None]
        all_starts = self._state.rules.group_size + rivals
        competing = all_starts / (all_starts - expected_starts[:, None] + starts)
        self._update(row, if_taking, if_exploring, each_new_card, competing, exploring_allowed)

    def later_flip(self, position: int) -> ByLevel | None:
        """If the face-up cards can match, returns what the chance was of turning one like them."""
        state, sets = self._state, self._sets
        (row, bit), side = self._place(position), state.deck.side(position)
        each_new_card, has = self._chance_of_a_new_card(side), sets.has[bit]
        if_taking, if_exploring, chance = SLIP * each_new_card[row], 1 - has, None
        if state.can_still_match(state.face_up):
            held, sided = self._place(state.face_up[0])[0], state.rules.sides is not None
            cards = state.deck.cards_left(state.deck.cards[state.face_up[0]].key) // (1 + sided)
            by_luck = np.clip((cards - sets.on_side[side]) * each_new_card[held], 0, 1 - SLIP)
            chance = (self._chances[held] * np.where(sets.whole, 1 - SLIP, by_luck)).sum(axis=0)
            if held == row:
                partners = np.maximum(sets.on_side[side] - (not sided) * len(state.face_up), 1)
                if_taking = if_taking + has * sets.whole / partners
                if_exploring = if_exploring * sets.not_whole
            else:
                self._chances[held] *= sets.not_whole + SLIP
        self._update(row, if_taking, if_exploring, each_new_card, 1, 1)
        return chance

    def _chance_of_a_new_card(self, side: int | None) -> Any:
        """One over the cards that are not in memory, by [key, set, level].

        The other keys count as they are expected to be. This is how a card that is long left alone
        comes to seem remembered: a forgotten one is soon turned again.
        """
        deck = self._state.deck
        lying, held = len(deck.on_table), self._sets.on_both_sides
        if side is not None and deck.rules.sides is not None:
            lying, held = deck.groups_left + deck.duds[side], self._sets.on_side[side]
        expected = held[:, 0] @ self._chances
        new_cards = lying - expected.sum(axis=0) + expected[:, None] - held
        return 1 / np.maximum(new_cards, 1)

    def _update(
        self,
        row: int,
        if_taking: Any,
        if_exploring: Any,
        each_new_card: Any,
        competing: Any,
        allowed: Any,
    ) -> None:
        """Bayes's rule, for a card of this row. The last two weigh the sets of the other rows."""
        chances = self._chances
        taking, exploring = chances[row] * if_taking, chances[row] * if_exploring
        own = taking + exploring * each_new_card[row]
        chances *= taking.sum(axis=0) * competing + exploring.sum(axis=0) * allowed * each_new_card
        chances[row] = own
        chances /= chances.sum(axis=1, keepdims=True)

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
    low, high = min(likeliest.min(), mean - MODEL_ERROR), max(likeliest.max(), mean + MODEL_ERROR)
    found = mean, max(low, 0), min(high, NEVER_FORGETS)
    return Level(*(round(float(each), 2) for each in found))
