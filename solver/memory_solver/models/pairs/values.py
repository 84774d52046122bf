"""What a position, a branch and a move are worth, read from a pair table.

A table's values are indexed [n, k], and to win [n, k, lead]. Its moves have a last index too: the
best move as usual, after a pass, and for someone who will not pass.
"""

from fractions import Fraction

import numpy as np

from memory_solver.models.objective import TIE, Objective, lead_column, stalemate_value
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.moves import PREFERENCE, Branch, Move, Numbers, allowed, attempt
from memory_solver.models.spec import Table

USUAL, AFTER_A_PASS, WITHOUT_PASSING = range(3)


def position_value(table: Table[PairsGame], n: Numbers, k: Numbers, lead: Numbers = 0) -> Numbers:
    if table.spec.objective is Objective.WIN:
        return table.values[n, k, lead_column(table.spec.largest_lead, lead)]
    return table.values[n, k]


def branch_value(table: Table[PairsGame], branch: Branch, lead: Numbers) -> Numbers:
    """The branch's share of the mover's value."""
    chance, keeps_turn, pairs, n, k = branch
    objective = table.spec.objective
    if objective is Objective.SOLO:
        # A pair that the second card gave away costs one more attempt to collect.
        attempts = 1 if keeps_turn else 1 + pairs
        return chance * (attempts + table.values[n, k])
    if objective is Objective.WIN:
        theirs = position_value(table, n, k, (lead if keeps_turn else -lead) + pairs)
    else:
        theirs = table.values[n, k] + pairs if pairs else table.values[n, k]
    return chance * theirs if keeps_turn else chance * -theirs


def play_values(
    table: Table[PairsGame], n: Numbers, k: Numbers, lead: Numbers = 0
) -> dict[Move, tuple[Numbers, Branch]]:
    """For each move that turns a new card: its value, and its branch with no pair taken."""
    spec = table.spec
    hit, otherwise = attempt(n, k, spec.capacity, Fraction(1) if spec.exact else 1.0)
    if spec.objective is Objective.SOLO:
        del otherwise[Move.ONE_NEW]
    after_hit = branch_value(table, hit, lead)
    return {
        move: (sum([branch_value(table, b, lead) for b in branches], after_hit), branches[-1])
        for move, branches in otherwise.items()
    }


def move_values(
    table: Table[PairsGame], n: Numbers, k: Numbers, lead: Numbers = 0
) -> dict[Move, Numbers]:
    """The value of making each move once, and playing best from then on. Some may be barred."""
    values = {move: value for move, (value, _) in play_values(table, n, k, lead).items()}
    objective = table.spec.objective
    if objective is not Objective.SOLO:
        # The opponent picks the better of passing back and playing on.
        end = stalemate_value(objective, lead)
        values[Move.PASS] = np.minimum(end, -position_value(table, n, k, -lead))
    return values


def best_moves(k: Numbers, capacity: int, *criteria: dict[Move, Numbers]) -> Numbers:
    """The best allowed move by the first values, with ties left to the next, then to PREFERENCE."""
    running = {move: allowed(move, k, capacity) for move in PREFERENCE if move in criteria[0]}
    for values in criteria:
        top = np.full(np.shape(criteria[0][Move.TWO_NEW]), -np.inf)
        for move, ok in running.items():
            np.maximum(top, values[move], out=top, where=ok)
        top -= TIE
        running = {move: ok & (values[move] >= top) for move, ok in running.items()}
    return np.select(list(running.values()), [np.int8(move) for move in running], np.int8(0))
