"""Plays games with the library's own players, whose tables the compiled loop cannot read."""

import random

from memory_solver.budget import Budget
from memory_solver.game.events import Show
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.registry import solved
from memory_solver.players.levels import make_player
from memory_solver.simulation.matchup import Matchup
from memory_solver.simulation.results import (
    CUT_OFF,
    FINISHED,
    LETTERS,
    MAX_SAMPLES,
    STALEMATE,
    Rows,
)


class LibraryLoop:
    def __init__(self, matchup: Matchup, most_attempts: int) -> None:
        self._matchup = matchup
        self._most_attempts = most_attempts
        self._players = [make_player(style, None, solved, Budget()) for style in matchup.styles]
        self._samples: dict[int, str] = {}
        """Of games played already, since playing one again is slow."""

    def fill(self, first: int, rows: Rows) -> None:
        for index in range(len(rows)):
            state, ending = self._play(first + index)
            rows[index] = len(state.attempts), ending, *state.scores
            if first + index < MAX_SAMPLES:
                self._samples[first + index] = self._letters(state)

    def samples(self, numbers: range) -> list[str]:
        return [self._samples.get(n) or self._letters(self._play(n)[0]) for n in numbers]

    def _letters(self, state: GameState) -> str:
        seen, letters = set(range(state.deck.cells) if self._matchup.board.preview else ()), ""
        for _, positions, matched in state.attempts:
            letters += LETTERS[0 if matched else 1 if seen.isdisjoint(positions) else 2]
            seen.update(positions)
        return letters

    def _play(self, number: int) -> tuple[GameState, int]:
        rng = random.Random(f"{self._matchup.seed}/{number}")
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
