"""How likely a player of each habit and level is to turn a card, and what turning it shows.

A remembered group may draw the player to it. If none does they are free, and turn a known card, a
new one at random, or the next in order. Now and then they take no heed of their memory at all.
"""

from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from memory_solver.game.state import GameState
from memory_solver.rating.habits import HABIT, IN_ORDER, Columns
from memory_solver.rating.recall import Recall
from memory_solver.rating.sets import includes, pull

TINY = 1e-20
"""The least chance that is divided by."""
NO_BIT = -1

_AT_RANDOM = 1 - HABIT.in_order
_HEEDFUL = 1 - HABIT.slips, 1 - HABIT.slips - HABIT.surveys
"""Without and with a card left that was never seen."""


class _Turning(NamedTuple):
    """The chance of turning one card."""

    by_own_set: Any
    ways: Any
    """By [way, column], as in `Pull.ways`. The last is still to be multiplied by `if_new`."""
    if_new: Any
    """By [row, set, column]: its chance of being the new card that a free player turns."""
    heedless: Any


class Choice:
    """The flip that the player is about to make. `position` says where, but is not yet believed."""

    def __init__(self, state: GameState, recall: Recall, position: int) -> None:
        self._state, self._recall, self._position = state, recall, position
        legal, face_up = state.legal_flips(), state.face_up
        self._seen = [at for at in legal if at in recall.places]
        self._in_order = list(takewhile(recall.places.__contains__, legal))
        """The cards that come before the first one that was never seen."""
        self._unseen = len(legal) - len(self._seen)
        *up, _ = map(recall.place, (*face_up, position))
        chances = recall.chances

        side = state.deck.side(position) if face_up and recall.sets.sides else None
        self._pull = pull(recall.sets, len(face_up), side, alike=None)
        self._held, self._held_pull = None, self._pull
        """The row of the face-up cards, if they can still match."""
        if face_up and state.can_still_match(face_up):
            self._held, alike = up[0][0], sum(1 << bit for _, bit in up)
            self._held_pull = pull(recall.sets, len(face_up), side, alike=alike)
        self._free = np.einsum("rsc,sc->rc", chances, self._pull.free) + TINY
        """By row, the chance that it does not draw the player."""
        if self._held is not None:
            self._free[self._held] = (chances[self._held] * self._held_pull.free).sum(axis=0) + TINY
        self._all_free = self._free.prod(axis=0)

        by_row = self._pull.cards @ chances
        known = by_row.sum(axis=0)
        for row, bit in up if side is None else ():
            known -= includes(recall.sets.width)[1 << bit, :, 0] @ chances[row]
        needless = HABIT.known_later if face_up else HABIT.known_first
        self._each_known = needless / np.maximum(known, 1)
        self._some_new = 1 - self._each_known * known
        # By each row's set, with the other rows as they are expected to be. This is how a card that
        # is long left alone comes to seem remembered: a forgotten one is soon turned again.
        self._forgotten = (by_row + (len(self._seen) - known))[:, None] - self._pull.cards[:, None]
        self._new_cards = self._forgotten * HABIT.returns_to_forgotten + self._unseen
        self._turning = self._weigh(position, *recall.places[position])

    def chance_of_a_partner(self) -> Columns:
        """Of turning any card like the face-up ones."""
        assert self._held is not None
        state, places = self._state, self._recall.places
        lying = state.deck.cards_left(state.deck.cards[state.face_up[0]].key)
        partners = lying // 2 if self._recall.sets.sides else lying - len(state.face_up)
        seen = [at for at in self._seen if places[at][0] == self._held]
        chance = sum(
            (self._turning if at == self._position else self._weigh(at, *places[at])).by_own_set
            for at in seen
        )
        if partners > len(seen):
            chance += (partners - len(seen)) * self._weigh(None, self._held, NO_BIT).by_own_set
        return np.sum(chance, axis=0)  # type: ignore[no-any-return]

    def make(self) -> Columns:
        """Updates the recall by Bayes's rule. Returns what the chance of this flip was."""
        chances, (row, _) = self._recall.chances, self._recall.places[self._position]
        by_own_set, (drawn, known, new), if_new, heedless = self._turning
        if_free = new * if_new + known
        if not self._state.face_up:
            if_free *= self._pull.free / self._free[:, None]
            # Another remembered group would have competed to be taken.
            rivals = self._rivals(row)
            drawn = drawn * rivals / np.maximum((rivals + self._free)[:, None] - self._pull.free, 1)
        elif self._held is not None:
            if_free[self._held] *= self._held_pull.free / self._free[self._held]
        chances *= if_free + (drawn + heedless)
        chances[row] = by_own_set
        chances /= chances.sum(axis=1, keepdims=True)
        return by_own_set.sum(axis=0)  # type: ignore[no-any-return]

    def _weigh(self, position: int | None, row: int, bit: int) -> _Turning:
        """None stands for any one of the cards that were never seen."""
        seen, unseen, chances = self._seen, self._unseen, self._recall.chances
        heedless = HABIT.slips / (len(seen) + unseen)
        weight = HABIT.returns_to_forgotten if position in seen else 1
        if_new = weight * _AT_RANDOM / np.maximum(self._new_cards, weight)
        if position in (order := self._in_order):
            if_new[..., IN_ORDER] += self._reaches_the_end_of(order[: order.index(position)])
        elif position not in seen:
            # Which of the cards never seen they try says nothing of their memory.
            if_new[..., IN_ORDER] += self._reaches_the_end_of(order) / unseen
            heedless = heedless + HABIT.surveys / unseen

        heedful = _HEEDFUL[unseen > 0]
        others_free = heedful * self._all_free / self._free[row]
        drawn = heedful / self._rivals(row)
        factors = drawn, others_free, others_free * self._some_new
        ways = (self._held_pull if row == self._held else self._pull).ways[bit] * chances[row]
        ways *= np.array(factors)[:, None]
        # With no new card left to turn, it has to be a known one.
        stuck = 0 if unseen else np.maximum(1 - self._forgotten[row], 0) / len(seen)
        ways[1] *= self._each_known + stuck
        by_own_set = ways[0] + ways[1] + ways[2] * if_new[row] + chances[row] * heedless
        return _Turning(by_own_set, ways.sum(axis=1), if_new, heedless)

    def _rivals(self, row: int) -> Any:
        """How many rows are expected to draw the player, if this one does."""
        return len(self._free) - self._free.sum(axis=0) + self._free[row]

    def _reaches_the_end_of(self, earlier: list[int]) -> Any:
        """By [row, set], the chance of going in order and remembering all these earlier cards."""
        recall = self._recall
        needed = [0] * len(recall.chances)
        for row, bit in map(recall.places.__getitem__, earlier):
            needed[row] |= 1 << bit
        has_them = includes(recall.sets.width)[needed]
        by_row = has_them.transpose(0, 2, 1) @ recall.chances[..., IN_ORDER] + TINY
        return has_them * (by_row.prod(axis=0) * HABIT.in_order[IN_ORDER] / by_row)
