"""Cuts a game at its events, and tallies one player's result for each stretch between them.

So what an event gives or takes, such as a hint or a shuffle, is not put down to the player.
"""

from collections.abc import Mapping

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.state import GameState
from memory_solver.models.spec import Tables
from memory_solver.players.style import Style
from memory_solver.rating.results import Tally
from memory_solver.simulation.play_outs import Seating, Start
from memory_solver.simulation.position import CannotPlayOut
from memory_solver.simulation.results import margins


class Stretches:
    def __init__(
        self, state: GameState, player: int, styles: Mapping[int, Style], tables: Tables
    ) -> None:
        self.alone, self.in_company = Tally(), Tally()
        self.all_alone = True
        """Whether `alone` covers all of the player's play."""
        self._state, self._player = state, player
        self._others = {seat: style for seat, style in styles.items() if seat != player}
        self._seating = Seating(self._others, tables, Budget())
        self._is_open = False
        self._tally: Tally | None = None
        """Of the open stretch, if it can be forecast."""

    def before_a_flip(self) -> None:
        state = self._state
        if self._is_open or self._player in state.left:
            return
        self._is_open, self._attempts = True, len(state.attempts)
        if start := self._start():
            self._tally = self.alone if len(start.players) == 1 else self.in_company
            self._tally.points[start, self._player] -= 1
        self.all_alone &= self._tally is self.alone

    def close(self) -> None:
        """Call this before an event, and at the end."""
        state, tally = self._state, self._tally
        self._is_open, self._tally = False, None
        if tally is None:
            return
        if tally is self.alone:
            tally.known -= len(state.attempts) - self._attempts
        if state.pairs_left:
            tally.points[self._seating.start(state), self._player] += 1
        elif tally is self.in_company:
            scores = np.array([[state.scores[player] for player in state.playing]])
            tally.known += margins(scores, state.playing.index(self._player))[0]

    def _start(self) -> Start | None:
        """A result says nothing unless it is known what had been seen, and how the others play."""
        state = self._state
        if not (state.says_what_was_seen and {*state.playing} <= {self._player, *self._others}):
            return None
        try:
            start = self._seating.start(state)
        except CannotPlayOut:
            return None
        return None if start.approximate else start
