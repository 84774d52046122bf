"""When one player last saw each card, by what a snapshot holds."""

from typing import NamedTuple

from memory_solver.game.snapshot import NEVER
from memory_solver.game.state import GameState
from memory_solver.models.memory import Memory
from memory_solver.players.forgetting import own_turns

FORGOTTEN = 2**15
"""An age at which only a perfect memory still holds a card."""


class Glimpse(NamedTuple):
    age: int
    """The turns that the player has started since, or NEVER."""
    missed_since: bool = False
    """Whether they have missed since, when they could have taken the card's group."""


class Viewer:
    def __init__(self, state: GameState, player: int, memory: Memory | None, changed: bool) -> None:
        """What a player with a `memory` holds is known. One who has `changed` their level may now
        remember a group that they missed."""
        self.player, self._state = player, state
        self._seat = player, state.rules.players
        is_on = player == state.player
        self._before = dict(zip(state.in_view, state.face_up_ages, strict=True)) if is_on else {}
        """The mover chose these cards by what they knew before turning them."""
        self._held = None if memory is None else set[int]().union(*memory.slots.values())
        if memory and self._held and not memory.face_up_was_remembered:
            self._held.difference_update(self._before)
        self._last_miss = None if changed else self._turn_of_last_miss()
        self._opened_with = self._first_cards_of_last_miss()

    def glimpse(self, position: int | None) -> Glimpse:
        """None stands for any card whose face is not known."""
        if self._held is not None:
            return Glimpse(0 if position in self._held else NEVER)
        now = self._state.turn
        age = self._before.get(position, self._state.age(position, self.player))  # type: ignore[arg-type]
        if age == NEVER:
            return Glimpse(NEVER)
        missed_since = self._last_miss is not None and now - age < self._last_miss
        turns = own_turns(now, *self._seat) - own_turns(now - age, *self._seat)
        return Glimpse(min(turns, FORGOTTEN), missed_since or position in self._opened_with)

    def _turn_of_last_miss(self) -> int | None:
        state, players = self._state, self._state.rules.players
        last = state.turn - 1 - (state.turn - 1 - self.player) % players
        # If a match earns no further attempt, it may be how a turn ended.
        matches = () if state.rules.extra_turn else {state.seen.get(at) for at in state.deck.taken}
        return next((turn for turn in range(last, -1, -players) if turn not in matches), None)

    def _first_cards_of_last_miss(self) -> list[int]:
        """Having turned these, the player still did not know the rest of their group."""
        state = self._state
        lying = state.deck.on_table
        cards = [at for at, turn in state.seen.items() if turn == self._last_miss and at in lying]
        is_one_attempt = len(cards) <= state.rules.group_size and not state.rules.turns_all
        return cards[:-1] if is_one_attempt else []
