"""The compiled loop's games in full, as documents that the referee can read."""

import numpy as np

from memory_solver import Game, Show
from memory_solver.simulation.run import loop_for
from memory_solver.simulation.tally import tally


class Recorder:
    def __init__(self, matchup, most_attempts):
        self._matchup, self._most_attempts = matchup, most_attempts
        self._loop = loop_for(matchup, most_attempts)

    def record(self, number):
        board, seats = self._matchup.board, len(self._matchup.players)
        rows, log = np.zeros((1, 2 + seats), np.int64), np.full((self._most_attempts, 4), -1)
        self._loop.fill(number, rows, log=log)
        cards = board.laid_out()
        shown = map(Show, self._loop.games["shown"][0, : board.cards * board.preview].tolist())
        rules = vars(board.rules(cards, seats)) | {"reveal_ms": 0}
        flips = [*shown, *log[log >= 0].tolist()]
        return Game(board=[card.key for card in cards], flips=flips, **rules), tally(rows)
