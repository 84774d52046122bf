"""The likelihood of a player's matches and misses, at every level.

Only whether an attempt matched is evidence, and not how its cards were chosen. So a habit counts
for what it gains or loses, and none has to be guessed. This turns a game into the steps of
`recall_filter`, which does the sums.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Attempt
from memory_solver.game.looks import Look, Previews, Showing
from memory_solver.game.observations import FIRST_FLIP, MIDDLE_FLIP, SHOWN, SHUFFLED, Peek
from memory_solver.game.state import GameState
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.rating import recall_filter
from memory_solver.rating.grid import COARSE_GRID, COARSE_TO_FINE
from memory_solver.rating.recall_filter import BEGIN, FADE, MATCH, MISS, SEE, SHUFFLE, TAKE, TINY
from memory_solver.rating.recall_keys import MOST_CARDS_OF_A_KEY, Keys, sets_of
from memory_solver.simulation.play_outs import STEPS_AT_A_TIME

ROUNDS_TO_FADE = 4
"""After a save that leaves out what had been seen, these rounds are no evidence."""
SHARE_OF_BLIND_LUCK = 1 / 3
"""A person can match by luck where a bot of their level would not even try, so no chance is below
this share of level 0's. It is not fitted: it only keeps one such match from ruling a level out."""


@dataclass(frozen=True)
class FilterSpec(Spec[Any]):
    """The compiled filter is asked for as a table is, so that a service can load it meanwhile."""

    model = "loop"
    title = "the rating's filter"
    cost = Cost.LARGE

    def solve(self, progress: Progress) -> Any:
        # Imported late, since it loads numba.
        from memory_solver.compiled import compiled_with_its_module

        follow = compiled_with_its_module(recall_filter.follow)
        no_steps, sets = np.zeros(0, recall_filter.STEP), sets_of(1, 2, False, False)
        follow(no_steps, sets, np.zeros(0, np.int64), False, 2, np.zeros((0, 0)), np.zeros((0, 0)))
        return follow


class RecallLikelihood:
    """Follows one player through a game whose cards are known by their make-up."""

    def __init__(self, start: GameState, player: int, budget: Budget) -> None:
        self.tested = False
        """Whether they have had a match to remember."""
        self.overlooked = False
        """Whether they have missed when they had one. It can pay to leave a pair of a larger key,
        so only a key's last group counts."""
        self._state, self._player, self._budget = start, player, budget
        self._keys, self._work_for_a_flip = Keys(start.deck), steps_to_recall(start) // 2
        self._steps: list[int] = []
        """The fields of one STEP after another."""
        self._looks: dict[Any, int] = {Look(0): 0, Look(1): 1}
        """The filter's chances in order: each a Look, or a preview whose size may still grow."""
        self._shown: set[tuple[Previews, Showing, int]] = set()
        self._outcomes: list[bool] = []
        """Whether each attempt of theirs matched."""
        self._is_theirs = False
        """Whether the attempt in progress is one of those."""
        self._first_key: str | None = None
        """Of that attempt, while it can still match."""
        self._watched, self._attempts = len(start.observations), len(start.attempts)
        self._turn: int | None = None
        unknown_turns = 0 if start.history_known else ROUNDS_TO_FADE * len(start.playing)
        self._counts_from = start.turn + unknown_turns
        self._catch_up()

    def watch(self, state: GameState) -> None:
        """Takes in one event, or any number of flips."""
        self._state, observations = state, state.observations[self._watched :]
        self._budget.spend(self._work_for_a_flip * max(len(observations), 1))
        for position, key, occasion, turn in observations:
            if occasion is SHUFFLED:
                self._steps += SHUFFLE, 0, 0, 0
                self._keys.shuffle()
                self._is_theirs, self._first_key, self._counts_from = False, None, turn
            elif occasion is SHOWN or (type(occasion) is Peek and occasion.player == self._player):
                self._be_shown(position, turn)
            elif type(occasion) is not Peek:
                self._watch_flip(position, key, occasion, turn)
        self._watched = len(state.observations)

    def log_likelihoods(self, tables: Tables) -> tuple[Any, Any]:
        """Those of the matches and of the misses, on the fine grid."""
        chances = np.zeros((COARSE_GRID.size, len(self._outcomes)))
        if self._outcomes:
            follow, rules, keys = tables(FilterSpec()), self._state.rules, self._keys
            steps = np.array(self._steps, np.int64).view(recall_filter.STEP)
            looks = (x if type(x) is Look else x[0].look(*x[1:]) for x in self._looks)
            by_level = np.array([*map(_chances, looks)]).T.copy()
            guesses = rules.group_size if rules.turns_all else 2
            game = steps, keys.sets, np.array(keys.sizes), rules.sides is not None, guesses
            each = len(steps) * len(keys.sizes) * len(keys.sets) // 200
            at_a_time = STEPS_AT_A_TIME // (each + 1) + 1
            for first in range(0, len(chances), at_a_time):
                levels = slice(first, first + at_a_time)
                self._budget.spend(each * len(chances[levels]))
                follow(*game, by_level[levels], chances[levels])
        chances = np.maximum(chances, chances[0] * SHARE_OF_BLIND_LUCK + TINY)
        matched = np.array(self._outcomes, float)
        hits, misses = np.log(chances) @ matched, np.log1p(-chances) @ (1 - matched)
        return hits @ COARSE_TO_FINE, misses @ COARSE_TO_FINE

    def _catch_up(self) -> None:
        """On what had been seen before the game's first action."""
        state, player = self._state, self._player
        turned = state.in_view if state.player == player else ()
        seen = (at for at, _, _ in state.cards_seen(player) if at not in turned)
        looks = [(look, at) for at in seen for look in state.looks_at(at, player)]
        looks += [(look, at) for at in turned for look in state.looks_before_its_flip(at)]
        for look, at in sorted(looks, key=lambda each: -each[0].age):
            self._reach(state.turn - look.age)
            self._see(at, Look(0, look.cards))
        # An attempt counts where it ends, so one that a snapshot has cut is begun again here.
        for index, at in enumerate(turned):
            occasion = MIDDLE_FLIP if index else FIRST_FLIP
            self._watch_flip(at, state.deck.cards[at].key, occasion, state.turn)

    def _watch_flip(self, position: int, key: str, occasion: Any, turn: int) -> None:
        state, whole = self._state, self._keys.whole
        if occasion is FIRST_FLIP:
            self._begin_attempt(key, turn)
        if self._first_key is not None:
            together = state.rules.together
            self.tested |= bool(whole) and (occasion is FIRST_FLIP or not together)
            # With `together`, the first card comes into view when the attempt is over.
            if key != self._first_key or (together and not state.attempts[self._attempts].matched):
                self.overlooked |= any(each.left == state.rules.group_size for each in whole)
                self._steps += MISS, 0, 0, 0
                self._first_key = None
        self._see(position)
        if type(occasion) is Attempt:
            self._end_attempt(occasion, key)

    def _begin_attempt(self, key: str, turn: int) -> None:
        self._reach(turn)
        attempts, state = self._state.attempts, self._state
        mover = attempts[self._attempts].player if self._attempts < len(attempts) else state.player
        self._is_theirs = mover == self._player and turn >= self._counts_from
        self._first_key = key if self._is_theirs else None
        if self._is_theirs:
            self._steps += BEGIN, 0, 0, len(self._outcomes)

    def _end_attempt(self, attempt: Attempt, key: str) -> None:
        if self._is_theirs:
            self._outcomes.append(attempt.matched)
        if attempt.matched:
            number, bits = self._keys.take(key, attempt.positions)
            if self._is_theirs:
                self._steps += MATCH, number, 0, 0
            for bit in bits:
                self._steps += TAKE, number, bit, 0
        self._is_theirs, self._first_key, self._attempts = False, None, self._attempts + 1

    def _be_shown(self, position: int, turn: int) -> None:
        self._reach(turn)
        previews = self._state.previews
        history = () if position in self._state.in_view else previews.of_card.get(position, ())
        if not history:
            self._see(position)
        elif (previews, history[-1], position) not in self._shown:
            self._shown.add((previews, history[-1], position))
            self._see(position, (previews, history[-1], turn))

    def _see(self, position: int, look: Any = None) -> None:
        """Without a look, the card is surely taken in."""
        number, bit = self._keys.see(position, self._state.deck.cards[position])
        chance = self._looks.setdefault(look, len(self._looks)) if look else 0
        self._steps += SEE, number, bit, chance

    def _reach(self, turn: int) -> None:
        """Fades the memory once for each turn that has started by then."""
        if self._turn is None:
            self._turn = turn
        elif turn > self._turn:
            self._steps += FADE, 0, 0, turn - self._turn
            self._turn = turn


def steps_to_recall(state: GameState) -> int:
    """About how much work it is to follow one player through one flip of this game."""
    sets = 1 << min(state.deck.dealt[-1][0], MOST_CARDS_OF_A_KEY)
    return 8 + state.deck.set_up.keys * sets // 7


@lru_cache(maxsize=1024)
def _chances(look: Look) -> Any:
    return Forgetting.at_level(COARSE_GRID).chance_to_remember(look)
