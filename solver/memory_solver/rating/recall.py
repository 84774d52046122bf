"""How likely a player's matches and misses were, at every level.

Only whether an attempt matched is evidence, and not how its cards were chosen. So a habit counts
for what it gains or loses, and none has to be guessed.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Action, Attempt
from memory_solver.game.sightings import FIRST_FLIP, SHOWN, SHUFFLED, Peek, Sighting
from memory_solver.game.state import GameState
from memory_solver.players.forgetting import own_turns
from memory_solver.rating.belief import LEVELS, MOST_CARDS_OF_A_KEY, Belief

ROUNDS_TO_FADE = 4
"""After a save that leaves out what had been seen, these rounds are no evidence."""


class Recall:
    """Follows one player. `hits` and `misses` are log-likelihoods of their attempts, by level."""

    def __init__(self, state: GameState, player: int) -> None:
        self.hits, self.misses = np.zeros(LEVELS.size), np.zeros(LEVELS.size)
        self.tested = False
        """Whether they have had a match to remember."""
        self.overlooked = False
        """Whether they have missed when they had one. It can pay to leave a pair of a larger key,
        so only a key's last group counts."""
        self._state, self._player = state, player
        self._watched = len(state.sightings)
        self._start()

    def watch(self) -> None:
        """Call this after every flip and event."""
        sightings = self._state.sightings
        for sighting in sightings[self._watched :]:
            if sighting[2] is SHUFFLED:
                self._start()
            elif self._belief:
                self._take_in(self._belief, sighting)
        self._watched = len(sightings)

    def _start(self) -> None:
        state = self._state
        self._belief = belief = None if state.deck.make_up() is None else Belief(state)
        self._turn = state.previewed_in
        self._counts_from = (
            0 if state.says_what_was_seen else state.turn + ROUNDS_TO_FADE * state.rules.players
        )
        self._chance: Any = None
        """Of a match, while an attempt of theirs that was watched from its start goes on."""
        self._key: str | None = None
        """Of that attempt's first card, while it can still match."""
        for position, _, turn in state.cards_seen(self._player) if belief else ():
            self._reach(belief, turn)  # type: ignore[arg-type]
            belief.see(position)  # type: ignore[union-attr]

    def _take_in(self, belief: Belief, sighting: Sighting) -> None:
        state, (position, key, occasion) = self._state, sighting
        if type(occasion) is Peek and occasion.player != self._player:
            return
        turn = state.last_seen(position, self._player) or 0
        self._reach(belief, turn)
        if occasion is FIRST_FLIP:
            is_own = turn % state.rules.players == self._player and turn >= self._counts_from
            self._chance, self._key = (belief.chance_of_a_match(), key) if is_own else (None, None)
        if self._key is not None and occasion is not SHOWN and type(occasion) is not Peek:
            together = state.rules.together
            seen = [] if self.overlooked else belief.groups_seen().tolist()
            self.tested |= bool(seen) and (occasion is FIRST_FLIP or not together)
            # With `together`, the first card comes into view when the attempt is over.
            if key != self._key or (together and not state.attempts[-1].matched):
                self.overlooked |= 1 in seen
                belief.missed()
                self._key = None
        belief.see(position)
        if type(occasion) is Attempt:
            if self._chance is not None and occasion.matched:
                self.hits += np.log(self._chance)
                belief.matched(position)
            elif self._chance is not None:
                self.misses += np.log1p(-self._chance)
            if occasion.matched:
                belief.take(occasion.positions)
            self._chance = self._key = None

    def _reach(self, belief: Belief, turn: int) -> None:
        """Fades the memory once for each of the player's turns that has started by then."""
        if self._turn is None or turn > self._turn:
            seat, before = (self._player, self._state.rules.players), self._turn
            if before is not None and (turns := own_turns(turn, *seat) - own_turns(before, *seat)):
                belief.fade(turns)
            self._turn = turn


def steps_to_recall(state: GameState, players: int) -> int:
    """About how much work it is to follow this many players through one flip of this game."""
    sets = 1 << min(state.deck.dealt[-1][0], MOST_CARDS_OF_A_KEY)
    weighing = 50 + state.deck.set_up.keys * sets // 3
    return players * (12 + weighing // state.rules.players)


def recall_of(
    players: Iterable[int], start: GameState, actions: Sequence[Action], steps: int, budget: Budget
) -> dict[int, Recall]:
    """From these legal actions. If they would take more than those steps, from the last ones."""
    state, players = start.copy(), list(players)
    each = steps_to_recall(state, len(players))
    skipped = max(len(actions) - steps // each, 0)
    for action in actions[:skipped]:
        state.push(action)
    recalls = {player: Recall(state, player) for player in players}
    for action in actions[skipped:]:
        watched = len(state.sightings)
        state.push(action)
        budget.spend(each * (1 + len(state.sightings) - watched) // 2)
        for recall in recalls.values():
            recall.watch()
    return recalls
