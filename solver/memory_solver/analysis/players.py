"""A game's players as they really play: bots, people of a known level, and strangers."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

import numpy as np

from memory_solver.analysis.seats import known_styles
from memory_solver.budget import Budget
from memory_solver.game.document import Game
from memory_solver.game.events import Action
from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.state import GameState
from memory_solver.models.spec import Tables
from memory_solver.rating.level import FINE_LEVELS, by_recall, level_of, quantiles
from memory_solver.rating.recall import recall_of
from memory_solver.simulation.play_outs import Sample, Seating, Start, play_out
from memory_solver.simulation.results import Rows

MOST_GAMES = 2000
STEPS_TO_RATE = 300_000
"""For all the strangers together. A very long game is rated by its end."""

STRANGERS = np.exp(-(((FINE_LEVELS - 5.5) / 3) ** 2) / 2)
"""How likely each level is for someone of whom nothing is known. Adults play at about level 6."""
_SHARES = np.random.default_rng(0).random((MAX_PLAYERS, MOST_GAMES))
"""For each seat and play-out, which quantile of a stranger's rating it has."""


class ForecastBasis(StrEnum):
    SOLVED = "solved"
    SIMULATED = "simulated"
    APPROXIMATE = "approximate"
    """A bot played with its memory, but without its tactics."""


class RealPlayers:
    def __init__(
        self,
        game: Game,
        start: GameState,
        actions: Sequence[Action],
        tables: Tables,
        budget: Budget,
    ) -> None:
        """Strangers are rated from these actions, which lead on from that start."""
        self._tables, self._budget = tables, budget
        styles = known_styles(game, start)
        self.seating = Seating(styles, tables, budget)
        self.basis = ForecastBasis.SIMULATED
        """Of all that has been played out so far."""
        self.levels = [
            getattr(styles.get(seat), "level", None) for seat in range(start.rules.players)
        ]
        """None for a bot with an M, and for a stranger whose memory has not been tested."""
        self._spread: dict[int, Any] = {}
        if strangers := [seat for seat in range(start.rules.players) if seat not in styles]:
            for seat, recall in recall_of(strangers, start, actions, STEPS_TO_RATE, budget).items():
                weights = STRANGERS * by_recall(recall.hits + recall.misses)
                self._spread[seat] = quantiles(weights, _SHARES[seat])
                self.levels[seat] = level_of(weights).level if recall.tested else None

    def play(self, start: Start, sample: Sample, levels: Mapping[int, Any] = {}) -> Rows:
        """`levels` replace the players' own, with one level or one for each game."""
        if start.approximate:
            self.basis = ForecastBasis.APPROXIMATE
        given = {player: np.broadcast_to(level, sample.games) for player, level in levels.items()}
        return play_out(start, self._spread | given, sample, self._tables, self._budget)
