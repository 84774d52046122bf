"""Solves plain pairs for margin, or for a player alone."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.objective import Objective
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.moves import Move, Numbers, allowed
from memory_solver.models.pairs.values import WITHOUT_PASSING, best_moves, play_values
from memory_solver.models.spec import Table


def diagonals(spec: PairsGame) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Positions (n, k) grouped by their number of new cards, 2n - k, fewest first.

    An attempt leaves fewer new cards, or leads back to the same position when memory is full.
    So each group depends only on those before it, and is solved in one go.
    """
    for new in range(1, 2 * spec.keys + 1):
        most = min(spec.capacity, new, 2 * spec.keys - new)
        k = np.arange(new % 2, most + 1, 2)
        if k.size:
            yield (new + k) // 2, k


def solve_pairs(spec: PairsGame) -> Table[PairsGame]:
    shape = (spec.keys + 1, spec.capacity + 1)
    zero: Numbers = Fraction(0) if spec.exact else 0.0
    table = Table(spec, np.full(shape, zero), np.full((*shape, 3), Move.TWO_NEW, dtype=np.int8))
    alone = spec.objective is Objective.SOLO
    every_k = np.arange(shape[1])
    may_turn_one = allowed(Move.ONE_NEW, every_k, spec.capacity)
    # Two passes in a row end the game with no further gain, so whoever may pass gets at least 0.
    floor = np.where(allowed(Move.PASS, every_k, spec.capacity), zero, -np.inf)
    worth = {Move.ONE_NEW: np.zeros(shape), Move.TWO_NEW: np.zeros(shape)}

    for n, k in diagonals(spec):
        plays = play_values(table, n, k)
        cells = n * shape[1] + k
        for move, (value, miss) in plays.items():
            if k[-1] == spec.capacity:
                # A miss leads back here, and was counted as 0: solve e = value -/+ chance * e.
                value[-1] /= 1 - miss.chance[-1] if alone else 1 + miss.chance[-1]
            worth[move].ravel()[cells] = value
        best = plays[Move.TWO_NEW][0]
        if not alone:
            np.maximum(best, plays[Move.ONE_NEW][0], out=best, where=may_turn_one[k])
            np.maximum(best, floor[k], out=best)
        table.values.ravel()[cells] = best

    if not alone:
        table.moves[:] = best_moves(every_k, spec.capacity, {**worth, Move.PASS: 0.0})[..., None]
        table.moves[..., WITHOUT_PASSING] = best_moves(every_k, spec.capacity, worth)
    return table
