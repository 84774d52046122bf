"""Solves plain pairs for the chance of winning: a position is (n, k, lead)."""

from dataclasses import replace

import numpy as np

from memory_solver.models.objective import Objective
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.moves import Move, Numbers, allowed
from memory_solver.models.pairs.solver import diagonals, solve_pairs
from memory_solver.models.pairs.values import (
    AFTER_A_PASS,
    USUAL,
    WITHOUT_PASSING,
    best_moves,
    move_values,
    play_values,
)
from memory_solver.models.spec import Table

NEVER = -2.0
"""Worse than any result, and finite, so that it can be multiplied by a chance of 0."""


def solve_pairs_to_win(spec: PairsGame) -> Table[PairsGame]:
    margin = solve_pairs(replace(spec, objective=Objective.MARGIN))
    lead = np.arange(-spec.largest_lead, spec.largest_lead + 1)
    end = np.sign(lead)
    shape = (spec.keys + 1, spec.capacity + 1, lead.size)
    table = Table(spec, np.zeros(shape), np.zeros((*shape, 3), dtype=np.int8))
    table.values[0, 0] = end

    for ns, ks in diagonals(spec):
        n, k = ns[:, None], ks[:, None]
        # Each move is worth c - r V(-lead), where r is the chance of missing back to this (n, k).
        lines = {}
        for move, (value, miss) in play_values(table, n, k, lead).items():
            ok = allowed(move, k, spec.capacity)
            lines[move] = np.where(ok, value, NEVER), miss.chance * (ok & (k == spec.capacity))
        may_pass = allowed(Move.PASS, k, spec.capacity)
        values = table.values[ns, ks] = _fixed_point(list(lines.values()), end, may_pass)

        worth = {move: c - r * _mirror(values) for move, (c, r) in lines.items()}
        tie_break = move_values(margin, n, k)
        table.moves[ns, ks, :, USUAL] = best_moves(
            k, spec.capacity, {**worth, Move.PASS: np.minimum(end, -_mirror(values))}, tie_break
        )
        table.moves[ns, ks, :, AFTER_A_PASS] = best_moves(
            k, spec.capacity, {**worth, Move.PASS: end}, {**tie_break, Move.PASS: 0.0}
        )
        table.moves[ns, ks, :, WITHOUT_PASSING] = best_moves(k, spec.capacity, worth, tie_break)
    return table


def _fixed_point(lines: list[tuple[Numbers, Numbers]], end: Numbers, may_pass: Numbers) -> Numbers:
    """Solves for the leads x and -x together, since each is the other's opponent.

    Iterating would take thousands of rounds at small M, where r is close to 1. But the players
    have few policies, each a linear equation, and V is the mover's best against the opponent's.
    """
    # The mover passes every time. The opponent ends the game, or plays one move every time.
    passing = end
    for c, r in lines:
        passing = np.minimum(passing, -_mirror(c) / (1 - r))
    passing = np.where(may_pass, passing, NEVER)

    best = passing
    for c, r in lines:
        # The mover plays this move every time. The opponent passes, or plays one move every time.
        worst = c - r * _mirror(passing)
        for their_c, their_r in lines:
            worst = np.minimum(worst, (c - r * _mirror(their_c)) / (1 - r * their_r))
        best = np.maximum(best, worst)
    return best


def _mirror(by_lead: Numbers) -> Numbers:
    return by_lead[..., ::-1]
