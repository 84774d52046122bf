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
    Peek,
)
from memory_solver.game.state import GameState
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.rating import recall_filter
from memory_solver.rating.grid import COARSE_GRID, COARSE_TO_FINE
from memory_solver.rating.recall_filter import (
    BEGIN,
    FADE,
    KEEP,
    MATCH,
    MISS,
    SEE,
    SHUFFLE,
    TAKE,
    TINY,
)
from memory_solver.simulation.play_outs import STEPS_AT_A_TIME

MOST_CARDS_OF_A_KEY = 4
"""Of a larger key, only the cards that were seen last are followed."""
ROUNDS_TO_FADE = 4
"""After a save that leaves out what had been seen, these rounds are no evidence."""
SHARE_OF_BLIND_LUCK = 1 / 3
"""A person can match by luck where a bot of their level would not even try, so no chance is below
this share of level 0's. It is not fitted: it only keeps one such match from ruling a level out."""
SIDES = 0b0101, 0b1010
"""The bits of a set that stand for each side's cards."""
SURELY = 0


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
        follow(no_steps, sets, np.zeros(0, np.int64), False, 2, np.zeros((0, 0)), np.zeros((0, 0)))
        return follow


class _Key:
    def __init__(self, index: int, left: int) -> None:
        self.index, self.left = index, left
        self.bits: dict[int, int] = {}
        """By position, oldest first."""
        self.seen = 0
        """All those bits: the set that a perfect memory holds."""


class RecallLikelihood:
    """Follows one player through a game whose cards are known by their make-up."""

    def __init__(self, start: GameState, player: int, budget: Budget) -> None:
        self.tested = False
        """Whether they have had a match to remember."""
        self.overlooked = False
        """Whether they have missed when they had one. It can pay to leave a pair of a larger key,
        so only a key's last group counts."""
        self._state, self._first_deck, self._player, self._budget = (
            start,
            start.deck,
            player,
            budget,
        )
        rules, make_up = start.rules, start.deck.make_up() or ()
        self._sizes = [size for size, keys in make_up for _ in range(keys)]
        width, has_sides = (
            min(max(self._sizes, default=1), MOST_CARDS_OF_A_KEY),
            rules.sides is not None,
        )
        self._sizes += [1] * sum(start.deck.duds)
        self._sets = _sets(width, rules.group_size, has_sides, rules.together)
        self._is_a_group = self._sets["is_a_group"].tolist()
        self._bits_of_side = [(2**width - 1) & bits for bits in (SIDES if has_sides else [-1])]
        self._named: dict[str | int, _Key] = {}
        self._unnamed = defaultdict[int, list[int]](list)
        """The indices of the keys that have not been seen, by their size."""
        for index, size in enumerate(self._sizes):
            self._unnamed[size].append(index)
        self._whole: set[_Key] = set()
        """The keys of which a whole group has been seen."""

        self._steps: list[int] = []
        """The fields of one STEP after another."""
        self._looks: dict[Any, int] = {Look(0): SURELY, Look(1): KEEP}
        """For each of the filter's chances: a Look, or a preview whose size may still grow."""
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
        """Call this before and after every event, and at the end."""
        self._state, observations = state, state.observations[self._watched :]
        self._budget.spend(steps_to_recall(state) // 2 * max(len(observations), 1))
        for position, key, occasion, turn in observations:
            if occasion is SHUFFLED:
                self._shuffle()
            elif occasion is SHOWN or (type(occasion) is Peek and occasion.player == self._player):
                self._be_shown(position, turn)
            elif type(occasion) is not Peek:
                self._watch_flip(position, key, occasion, turn)
        self._watched = len(state.observations)

    def log_likelihoods(self, tables: Tables) -> tuple[Any, Any]:
        """Those of the matches and of the misses, on the fine grid."""
        chances = np.zeros((COARSE_GRID.size, len(self._outcomes)))
        if self._outcomes:
            follow, rules = tables(FilterSpec()), self._state.rules
            steps = np.array(self._steps, np.int64).view(recall_filter.STEP)
            looks = (x if type(x) is Look else x[0].look(*x[1:]) for x in self._looks)
            by_level = np.array([*map(_chances, looks)]).T.copy()
            guesses = rules.group_size if rules.turns_all else 2
            game = steps, self._sets, np.array(self._sizes), rules.sides is not None, guesses
            each = len(steps) * len(self._sizes) * len(self._sets) // 200
            for first in range(0, len(chances), count := STEPS_AT_A_TIME // (each + 1) + 1):
                levels = slice(first, first + count)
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
            self._see(at, self._looks.setdefault(Look(0, look.cards), len(self._looks)))
        # An attempt counts where it ends, so one that a snapshot has cut is begun again here.
        for index, at in enumerate(turned):
            occasion = MIDDLE_FLIP if index else FIRST_FLIP
            self._watch_flip(at, state.deck.cards[at].key, occasion, state.turn)

    def _watch_flip(self, position: int, key: str, occasion: Any, turn: int) -> None:
        state = self._state
        if occasion is FIRST_FLIP:
            self._begin_attempt(key, turn)
        if self._first_key is not None:
            together = state.rules.together
            self.tested |= bool(self._whole) and (occasion is FIRST_FLIP or not together)
            # With `together`, the first card comes into view when the attempt is over.
            if key != self._first_key or (together and not state.attempts[self._attempts].matched):
                self.overlooked |= any(each.left == state.rules.group_size for each in self._whole)
                self._steps += MISS, 0, 0, 0
                self._first_key = None
        self._see(position, SURELY)
        if type(occasion) is Attempt:
            self._end_attempt(occasion)

    def _begin_attempt(self, key: str, turn: int) -> None:
        self._reach(turn)
        attempts, state = self._state.attempts, self._state
        mover = attempts[self._attempts].player if self._attempts < len(attempts) else state.player
        self._is_theirs = mover == self._player and turn >= self._counts_from
        self._first_key = key if self._is_theirs else None
        if self._is_theirs:
            self._steps += BEGIN, 0, 0, len(self._outcomes)

    def _end_attempt(self, attempt: Attempt) -> None:
        if self._is_theirs:
            self._outcomes.append(attempt.matched)
        if attempt.matched:
            self._take(attempt.positions)
        self._is_theirs, self._first_key, self._attempts = False, None, self._attempts + 1

    def _be_shown(self, position: int, turn: int) -> None:
        self._reach(turn)
        previews = self._state.previews
        history = () if position in self._state.in_view else previews.of_card.get(position, ())
        if not history:
            self._see(position, SURELY)
        elif (previews, history[-1], position) not in self._shown:
            self._shown.add((previews, history[-1], position))
            look = previews, history[-1], turn
            self._see(position, self._looks.setdefault(look, len(self._looks)))

    def _see(self, position: int, chance: int) -> None:
        key = self._key(position)
        key.bits[position] = bit = key.bits.pop(position, 0) or self._bit_for(position, key)
        self._steps += SEE, key.index, bit, chance

    def _bit_for(self, position: int, key: _Key) -> int:
        """The lowest that is free on its side, or else that of the card which was seen first."""
        own = self._bits_of_side[self._first_deck.side(position)] or 1
        if not (free := own & ~key.seen):
            return key.bits.pop(next(at for at, bit in key.bits.items() if bit & own))
        key.seen |= (bit := free & -free)
        if self._is_a_group[key.seen]:
            self._whole.add(key)
        return bit

    def _take(self, positions: tuple[int, ...]) -> None:
        key = self._key(positions[0])
        if self._is_theirs:
            self._steps += MATCH, key.index, 0, 0
        for position in positions:
            bit = key.bits.pop(position, 0)
            self._steps += TAKE, key.index, bit, 0
            key.left, key.seen = key.left - 1, key.seen & ~bit
        if not self._is_a_group[key.seen]:
            self._whole.discard(key)

    def _shuffle(self) -> None:
        self._steps += SHUFFLE, 0, 0, 0
        for name, key in list(self._named.items()):
            if type(name) is int:  # A dud is known only by where it lay.
                self._unnamed[1].append(self._named.pop(name).index)
            key.bits, key.seen = {}, 0
        self._whole, self._is_theirs, self._first_key = set(), False, None
        self._counts_from = self._state.turn

    def _reach(self, turn: int) -> None:
        """Fades the memory once for each turn that has started by then."""
        if self._turn is None:
            self._turn = turn
        elif turn > self._turn:
            self._steps += FADE, 0, 0, turn - self._turn
            self._turn = turn

    def _key(self, position: int) -> _Key:
        card = self._state.deck.cards[position]
        name = position if card.dud else card.key
        if name not in self._named:
            size = 1 if card.dud else self._first_deck.cards_left(card.key)
            self._named[name] = _Key(self._unnamed[size].pop(), size)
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
    def described(cards: int) -> tuple[int, int, int, float]:
        held = cards.bit_count()
        is_a_group = all(cards & side for side in SIDES) if sides else held >= group_size
        # Someone who names the cards together gets no help from those that they remember.
        lacking = group_size if together else max(group_size - held, 1)
        return held, lacking, is_a_group, recall_filter.SLIP if is_a_group else 1.0

    return np.array([*map(described, range(2**width))], recall_filter.SET)
