"""The simulator's front door, which loads numba only when games are to be played."""

from typing import Protocol

import numpy as np

from memory_solver.errors import InputError, whole
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.pairs.moves import Move
from memory_solver.models.registry import solved
from memory_solver.players.style import Passing, Strategy, Style
from memory_solver.simulation import tactics
from memory_solver.simulation.library_loop import LibraryLoop
from memory_solver.simulation.matchup import Matchup
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import Results, Rows

LAST_GAME = 2**63 - 1
GAMES_AT_A_TIME = 10_000
"""So that memory does not grow with the games."""


class Loop(Protocol):
    def fill(self, first: int, rows: Rows) -> object:
        """Plays a game for each row, from game number `first` on."""

    def samples(self, numbers: range) -> list[str]:
        """These games, each with a letter for every attempt."""


def simulate(matchup: Matchup, games: int, first: int = 0) -> Results:
    """Plays the games from number `first` on, on one core. Any split gives the same total."""
    games, first = whole(games, "games"), whole(first, "first", least=0)
    matchup.check_games(games)
    if first + games > LAST_GAME:
        raise InputError("first", f"games are numbered up to {LAST_GAME}; give a lower number")
    return results_of(
        loop_for(matchup, matchup.most_attempts), matchup, range(first, first + games)
    )


def loop_for(matchup: Matchup, most_attempts: int) -> Loop:
    if not matchup.is_compiled:
        return LibraryLoop(matchup, most_attempts)
    from memory_solver.simulation.compiled_loop import CompiledLoop

    styles = matchup.styles
    moves = tactics.stacked([_moves(style, matchup.n) for style in styles])
    position = Position.fresh(matchup.board, len(styles))
    forgettings = [style.forgetting for style in styles]
    return CompiledLoop(position, forgettings, moves, most_attempts, matchup.seed)


def _moves(style: Style, pairs: int) -> tactics.Moves:
    if style.strategy in (Strategy.ONE_NEW, Strategy.TWO_NEW):
        return tactics.always(Move[style.strategy.name])
    capacity = None if style.strategy is Strategy.ZWICK else style.capacity
    table = solved(pair_spec(pairs, capacity, style.objective or Objective.MARGIN))
    return tactics.by_table(table, pairs, Passing.ALWAYS)


def results_of(loop: Loop, matchup: Matchup, numbers: range) -> Results:
    from memory_solver.simulation.tally import tally

    def part(first: int) -> Results:
        games = min(GAMES_AT_A_TIME, numbers.stop - first)
        rows = np.zeros((games, 2 + len(matchup.players)), np.int64)
        loop.fill(first, rows)
        return tally(rows)

    return Results.total(map(part, numbers[::GAMES_AT_A_TIME]))
