"""Plays games with the library's own players, where a compiled loop could not read their tables."""

import random

from memory_solver.budget import Budget
from memory_solver.game.events import Show
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.registry import solved
from memory_solver.players.levels import make_player
from memory_solver.simulation.matchup import Matchup
from memory_solver.simulation.results import CUT_OFF, FINISHED, STALEMATE, Rows


class LibraryLoop:
    def __init__(self, matchup: Matchup, most_attempts: int) -> None:
        self._matchup = matchup
        self._most_attempts = most_attempts
        self._players = [
            make_player(player.style(len(matchup.players)), None, solved, Budget())
            for player in matchup.players
        ]

    def fill(self, first: int, rows: Rows) -> None:
        for index in range(len(rows)):
            state, ending = self._play(random.Random(f"{self._matchup.seed}/{first + index}"))
            rows[index] = len(state.attempts), ending, *state.scores

    def _play(self, rng: random.Random) -> tuple[GameState, int]:
        board, players = self._matchup.board, self._players
        cards = rng.sample(board.laid_out(), board.cards)
        state = GameState([card.key for card in cards], board.rules(cards, len(players)))
        if board.preview:
            state.push(Show())
        for player in players:
            player.seed = rng.getrandbits(64)
        passed = False
        while not state.finished:
            if len(state.attempts) == self._most_attempts:
                return state, CUT_OFF
            decision = players[state.player].decide(state)
            if passed and decision.stalemate and len(players) == 2:
                return state, STALEMATE
            if state.flip(rng.choice(decision.candidates)):
                passed = decision.reason is Reason.PASS
        return state, FINISHED
