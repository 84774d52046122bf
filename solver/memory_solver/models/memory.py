"""A memory that holds the most recently turned keys, and where each was seen."""

import math

from memory_solver.errors import InputError, whole
from memory_solver.game.events import Attempt
from memory_solver.game.observations import FIRST_FLIP, MIDDLE_FLIP, SHUFFLED, Observation, Peek
from memory_solver.game.state import GameState

Slots = dict[str, set[int]]
"""The remembered positions of each key, oldest key first."""


def read_capacity(capacity: float | None, name: str = "M") -> int | None:
    """A caller's M. None, like infinity, is perfect recall."""
    if capacity is None or capacity == math.inf:
        return None
    if (keys := whole(capacity, name)) < 0:
        raise InputError(name, f"{keys} is negative; give 0 or more, or none for perfect recall")
    return keys


def new_cards(state: GameState, slots: Slots) -> list[int]:
    """The legal flips that are not remembered."""
    known = set().union(*slots.values())
    return [position for position in state.legal_flips() if position not in known]


class Memory:
    """Holds at most `capacity` keys. None is perfect recall.

    It takes in what everyone sees, and what is shown to `player` alone.
    """

    def __init__(self, capacity: int | None, player: int | None = None) -> None:
        self._player = player
        self.capacity = read_capacity(capacity)
        self.slots: Slots = {}
        self.face_up_was_remembered = False
        self.after_pass = False
        """Whether the last attempt was a pass: a miss on cards that this memory held."""
        self._watched = 0
        self._last: Observation | None = None

    def watch(self, state: GameState) -> None:
        """Takes in what has come into view since the last call. Another game starts it afresh."""
        observations, watched = state.observations, self._watched
        if not 0 < watched <= len(observations) or observations[watched - 1] is not self._last:
            self._start(state)
        slots, room = self.slots, math.inf if self.capacity is None else self.capacity
        all_remembered, after_pass = self.face_up_was_remembered, self.after_pass
        for position, key, occasion, _ in observations[self._watched :]:
            if occasion is SHUFFLED:
                slots.clear()
                after_pass = False
                continue
            if type(occasion) is Peek and occasion.player != self._player:
                continue
            known = slots[key] = slots.pop(key) if key in slots else set()
            remembered = position in known
            known.add(position)
            if len(slots) > room:
                del slots[next(iter(slots))]
            if occasion is FIRST_FLIP:
                all_remembered = remembered
            elif occasion is MIDDLE_FLIP:
                all_remembered &= remembered
            elif type(occasion) is Attempt:
                _, turned, matched = occasion
                after_pass = all_remembered and remembered and not matched
                if matched:
                    known.difference_update(turned)
                    if not known:
                        slots.pop(key, None)
        if state.named:
            all_remembered = set(state.named) <= set().union(*slots.values())
        self.face_up_was_remembered = all_remembered and bool(state.face_up)
        self.after_pass = after_pass
        self._watched, self._last = len(observations), observations[-1] if observations else None

    def in_mind(self, state: GameState) -> Slots:
        """The slots, and the face-up card last: it is in plain sight even at capacity 0."""
        if self.slots or not state.in_view:
            return self.slots
        position = state.face_up[-1]
        return {state.deck.cards[position].key: {position}}

    def with_every_dud_seen(self, state: GameState) -> Slots:
        """Apps punish a dud in ways that we cannot see, so no memory is too small to avoid it."""
        if self.capacity is None or not any(state.deck.duds):
            return self.in_mind(state)
        slots = self.in_mind(state).copy()
        for position, card, _ in state.cards_seen(state.player):
            if card.dud:
                slots[card.key] = {position, *slots.get(card.key, ())}
        return slots

    def _start(self, state: GameState) -> None:
        # A snapshot cannot tell what was remembered, only what had been seen.
        start, self.slots, self._watched = state.start, {}, 0
        self.face_up_was_remembered = bool(start and start.face_up_seen_before)
        self.after_pass = bool(start and start.last_miss_seen_before)


class Memories:
    """A memory for each player. Until someone peeks, one serves them all."""

    def __init__(self, capacity: int | None) -> None:
        self._capacity = capacity
        self._memories: dict[int | None, Memory] = {}

    def of_the_mover(self, state: GameState) -> Memory:
        player = state.player if state.anyone_peeked else None
        if player not in self._memories:
            self._memories[player] = Memory(self._capacity, player)
        self._memories[player].watch(state)
        return self._memories[player]
