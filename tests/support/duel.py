"""The exact result of a win player against a margin player, to check the simulator by."""

import itertools
from functools import cache

import numpy as np

from memory_solver import Objective
from memory_solver.models.objective import lead_column
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.pairs.moves import Move, attempt
from memory_solver.models.registry import solved

WIN, MARGIN = 0, 1
TURNS = list(itertools.product((WIN, MARGIN), (False, True)))
"""Who is on, and whether the attempt before was a pass."""


def win_players_edge(pairs, capacity, starter):
    """P(win) - P(loss). Leads are the win player's."""
    to_win = solved(pair_spec(pairs, capacity, Objective.WIN))
    for_margin = solved(pair_spec(pairs, capacity))

    def move(n, k, lead, mover, after_pass):
        if mover == MARGIN:
            return Move(for_margin.moves[n, k, 0])
        return Move(
            to_win.moves[n, k, lead_column(to_win.spec.largest_lead, lead), int(after_pass)]
        )

    @cache
    def edges(n, k, lead):
        # A pass, or a miss with a full memory, keeps the position: its turns are solved as one.
        if n == 0:
            return dict.fromkeys(TURNS, np.sign(lead))
        stays, leaves = np.zeros((4, 4)), np.zeros(4)
        hit, otherwise = attempt(n, k, capacity)
        for row, (mover, after_pass) in enumerate(TURNS):
            played = move(n, k, lead, mover, after_pass)
            if played is Move.PASS and after_pass:
                leaves[row] = np.sign(lead)
            elif played is Move.PASS:
                stays[row, TURNS.index((1 - mover, True))] = 1
            else:
                for branch in (b for b in (hit, *otherwise[played]) if b.chance):
                    on = mover if branch.keeps_turn else 1 - mover
                    after = branch.n, branch.k, lead + branch.pairs * (1 if on == WIN else -1)
                    if after == (n, k, lead):
                        stays[row, TURNS.index((on, False))] += branch.chance
                    else:
                        leaves[row] += branch.chance * edges(*after)[on, False]
        return dict(zip(TURNS, np.linalg.solve(np.eye(4) - stays, leaves), strict=True))

    return edges(pairs, 0, 0)[starter, False]
