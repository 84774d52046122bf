"""The likelihood of a player's matches and misses, at every level.

Only whether an attempt matched is evidence, and not how its cards were chosen. So a habit counts
for what it gains or loses, and none has to be guessed. This turns a game into the steps of
`recall_filter`, which does the sums.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Attempt
from memory_solver.game.looks import Look, Previews, Showing
from memory_solver.game.observations import (
    FIRST_FLIP,
    MIDDLE_FLIP,
    SHOWN,
    SHUFFLED,
    Observation,
    Peek,
)
from memory_solver.game.state import GameState
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.rating import recall_filter
from memory_solver.rating.grid import COARSE_GRID, COARSE_TO_FINE
from memory_solver.rating.recall_filter import BEGIN, FADE, MATCH, MISS, SEE, SHUFFLE, TAKE, TINY

MOST_CARDS_OF_A_KEY = 4
"""Of a larger key, only the cards that were seen last are followed."""
ROUNDS_TO_FADE = 4
"""After a save that leaves out what had been seen, these rounds are no evidence."""
SHARE_OF_BLIND_LUCK = 1 / 3
"""A person can match by luck where a bot of their level would not even try, so no chance is below
this share of level 0's. It is not fitted: it only keeps one such match from ruling a level out."""
SURELY = Look(0)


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
        no_steps, sets = np.zeros(0, recall_filter.STEP), _sets(1, 2, sides=False, together=False)
        follow(no_steps, np.zeros(0), sets, np.zeros(0, np.int64), False, 2)
        return follow


class _Key:
    def __init__(self, index: int, left: int) -> None:
        self.index, self.left = index, left
        self.bits: dict[int, int] = {}
        """By position, oldest first. With sides, the even bits are on side 0."""
        self.seen = 0
        """The set that a perfect memory holds."""


class RecallLikelihood:
    """Follows one player through a game whose cards are known by their make-up."""

    def __init__(self, state: GameState, player: int) -> None:
        self.tested = False
        """Whether they have had a match to remember."""
        self.overlooked = False
        """Whether they have missed when they had one. It can pay to leave a pair of a larger key,
        so only a key's last group counts."""
        self._state, self._player, self._first_deck = state, player, state.deck.copy()
        rules, make_up = state.rules, state.deck.make_up() or ()
        self._sizes = [size for size, keys in make_up for _ in range(keys)]
        self._width = min(max(self._sizes, default=1), MOST_CARDS_OF_A_KEY)
        self._sizes += [1] * sum(state.deck.duds)
        self._sets = _sets(self._width, rules.group_size, rules.sides is not None, rules.together)
        self._is_a_group = self._sets["is_a_group"].tolist()
        self._named: dict[str | int, _Key] = {}
        self._unnamed = defaultdict[int, list[_Key]](list)
        """The keys that have not been seen, by their size."""
        for key in map(_Key, range(len(self._sizes)), self._sizes):
            self._unnamed[key.left].append(key)
        self._whole: set[_Key] = set()
        """The keys of which a whole group has been seen."""

        self._steps: list[tuple[int, int, int, int]] = []
        self._looks: dict[Any, int] = {SURELY: 0}
        """For each of the filter's chances: a Look, or a preview whose size may still grow."""
        self._shown: set[tuple[Previews, Showing, int]] = set()
        self._outcomes: dict[int, bool] = {}
        """Whether each attempt matched, by the step that began it."""
        self._begun: int | None = None
        """That step, while an attempt of theirs goes on."""
        self._first_key: str | None = None
        """Of that attempt, while it can still match."""
        self._watched, self._mover = len(state.observations), state.player
        self._turn: int | None = None
        unknown_turns = 0 if state.history_known else ROUNDS_TO_FADE * len(state.playing)
        self._counts_from = state.turn + unknown_turns
        self._catch_up()

    def watch(self) -> None:
        """Call this after every flip and event."""
        state = self._state
        for observation in state.observations[self._watched :]:
            if observation[2] is SHUFFLED:
                self._shuffle()
            elif type(observation[2]) is not Peek or observation[2].player == self._player:
                self._take_in(observation)
        self._watched, self._mover = len(state.observations), state.player

    def log_likelihoods(self, tables: Tables, budget: Budget) -> tuple[Any, Any]:
        """Those of the matches and of the misses, on the fine grid."""
        chances = np.zeros((COARSE_GRID.size, len(self._outcomes)))
        if self._outcomes:
            follow, rules = tables(FilterSpec()), self._state.rules
            steps, begun = np.array(self._steps, recall_filter.STEP), np.array([*self._outcomes])
            looks = (x if type(x) is Look else x[0].look(*x[1:]) for x in self._looks)
            game = self._sets, np.array(self._sizes), rules.sides is not None
            guesses = rules.group_size if rules.turns_all else 2
            for level, own in enumerate(np.array([*map(_chances, looks)]).T.copy()):
                budget.spend(len(steps) * len(self._sizes) * len(self._sets) // 200)
                chances[level] = follow(steps, own, *game, guesses)[begun]
        chances = np.maximum(chances, chances[0] * SHARE_OF_BLIND_LUCK + TINY)
        matched = np.array([*self._outcomes.values()], float)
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
            self._take_in((at, state.deck.cards[at].key, MIDDLE_FLIP if index else FIRST_FLIP))

    def _take_in(self, observation: Observation) -> None:
        state, (position, face, occasion) = self._state, observation
        self._reach(turn := state.last_seen(position, self._player) or 0)
        if occasion is SHOWN or type(occasion) is Peek:
            self._be_shown(position, turn)
            return
        if occasion is FIRST_FLIP:
            self._begun = self._first_key = None
            if self._mover == self._player and turn >= self._counts_from:
                self._begun, self._first_key = len(self._steps), face
                self._steps.append((BEGIN, 0, 0, 0))
        if self._first_key is not None:
            together = state.rules.together
            self.tested |= bool(self._whole) and (occasion is FIRST_FLIP or not together)
            # With `together`, the first card comes into view when the attempt is over.
            if face != self._first_key or (together and not state.attempts[-1].matched):
                self.overlooked |= any(key.left == state.rules.group_size for key in self._whole)
                self._steps.append((MISS, 0, 0, 0))
                self._first_key = None
        self._see(position, SURELY)
        if type(occasion) is Attempt:
            if self._begun is not None:
                self._outcomes[self._begun] = occasion.matched
            if occasion.matched:
                self._take(occasion.positions)
            self._begun = self._first_key = None

    def _be_shown(self, position: int, turn: int) -> None:
        previews = self._state.previews
        history = () if position in self._state.in_view else previews.of_card.get(position, ())
        if not history:
            self._see(position, SURELY)
        elif (previews, history[-1], position) not in self._shown:
            self._shown.add((previews, history[-1], position))
            self._see(position, (previews, history[-1], turn))

    def _see(self, position: int, look: Any) -> None:
        key = self._key(position)
        if (bit := key.bits.pop(position, None)) is None:
            sides, side = 1 + (self._state.rules.sides is not None), self._first_deck.side(position)
            own = [1 << place for place in range(side, self._width, sides)] or [1]
            free = [bit for bit in own if bit not in key.bits.values()]
            bit = free[0] if free else key.bits.pop(next(p for p in key.bits if key.bits[p] in own))
        key.bits[position] = bit
        self._steps.append((SEE, key.index, bit, self._looks.setdefault(look, len(self._looks))))
        key.seen |= bit
        if self._is_a_group[key.seen]:
            self._whole.add(key)

    def _take(self, positions: tuple[int, ...]) -> None:
        key = self._key(positions[0])
        if self._begun is not None:
            self._steps.append((MATCH, key.index, 0, 0))
        for position in positions:
            bit = key.bits.pop(position, 0)
            self._steps.append((TAKE, key.index, bit, 0))
            key.left, key.seen = key.left - 1, key.seen & ~bit
        if not self._is_a_group[key.seen]:
            self._whole.discard(key)

    def _shuffle(self) -> None:
        self._steps.append((SHUFFLE, 0, 0, 0))
        for name, key in list(self._named.items()):
            if type(name) is int:  # A dud is known only by where it lay.
                self._unnamed[1].append(self._named.pop(name))
            key.bits = {}
        for key in (*self._named.values(), *(k for keys in self._unnamed.values() for k in keys)):
            key.seen = 0
        self._whole, self._begun, self._first_key = set(), None, None
        self._counts_from = self._state.turn

    def _reach(self, turn: int) -> None:
        """Fades the memory once for each turn that has started by then."""
        if self._turn is not None and turn > self._turn:
            chance = self._looks.setdefault(Look(turn - self._turn), len(self._looks))
            self._steps.append((FADE, 0, 0, chance))
        self._turn = turn if self._turn is None else max(turn, self._turn)

    def _key(self, position: int) -> _Key:
        card = self._state.deck.cards[position]
        name = position if card.dud else card.key
        if name not in self._named:
            size = 1 if card.dud else self._first_deck.cards_left(card.key)
            self._named[name] = self._unnamed[size].pop()
        return self._named[name]


def steps_to_recall(state: GameState) -> int:
    """About how much work it is to follow one player through one flip of this game."""
    sets = 1 << min(state.deck.dealt[-1][0], MOST_CARDS_OF_A_KEY)
    return 8 + state.deck.set_up.keys * sets // 7


@lru_cache(maxsize=1024)
def _chances(look: Look) -> Any:
    return Forgetting.at_level(COARSE_GRID).chance_to_remember(look)


@cache
def _sets(width: int, group_size: int, sides: bool, together: bool) -> Any:
    def described(cards: int) -> tuple[int, int, int]:
        held = cards.bit_count()
        is_a_group = bool(cards & 0b0101 and cards & 0b1010) if sides else held >= group_size
        # Someone who names the cards together gets no help from those that they remember.
        return held, group_size if together else max(group_size - held, 1), is_a_group

    return np.array([*map(described, range(2**width))], recall_filter.SET)
