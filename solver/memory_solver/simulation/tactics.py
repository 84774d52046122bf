"""The moves that the compiled loop plays by, from the tables for plain pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from memory_solver.models.objective import Objective, lead_column
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.moves import Move
from memory_solver.models.pairs.values import AFTER_A_PASS, USUAL, WITHOUT_PASSING
from memory_solver.models.spec import Table
from memory_solver.players.style import Passing

Moves = Any
"""By [n, k, lead, after a pass], with axes of length 1 for what a player ignores."""

_COLUMNS = {
    Passing.ALWAYS: [USUAL, AFTER_A_PASS],
    Passing.ONCE: [USUAL, WITHOUT_PASSING],
    Passing.NEVER: [WITHOUT_PASSING, WITHOUT_PASSING],
}


def always(move: Move) -> Moves:
    return np.full((1, 1, 1, 1), move, np.int8)


NO_TABLES = always(Move.TWO_NEW)[None]
"""The `stacked` moves of any number of players who take what they know, or else explore."""


def by_table(table: Table[PairsGame], pairs: int, passing: Passing) -> Moves:
    moves, spec = table.moves[: pairs + 1, : pairs + 1], table.spec
    if spec.objective is not Objective.WIN:
        return moves[:, :, None, _COLUMNS[passing]]
    # A lead of more than the pairs that are left has decided the game.
    leads = lead_column(spec.largest_lead, np.arange(-pairs - 1, pairs + 2))
    return moves[:, :, leads[:, None], _COLUMNS[passing]]


def stacked(seats: Sequence[Moves]) -> Any:
    """All in one array. Whoever knows more than their table covers plays as at its largest k."""
    if all(moves.size == 1 and moves.item() == Move.TWO_NEW for moves in seats):
        return NO_TABLES
    ns, ks, leads, _ = np.max([moves.shape for moves in seats], axis=0)
    widened = [moves[:, np.minimum(np.arange(ks), moves.shape[1] - 1)] for moves in seats]
    return np.ascontiguousarray(np.stack([np.broadcast_to(m, (ns, ks, leads, 2)) for m in widened]))
