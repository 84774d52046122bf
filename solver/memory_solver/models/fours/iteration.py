"""Value iteration over a graph of choices and chances. It knows nothing of cards."""

import numpy as np
from numpy.typing import NDArray

from memory_solver.compiled import compiled

# An edge's kind: the attempt goes on; the mover takes a pair; the opponent is on; the opponent is
# on and takes a pair; the attempt goes on, and the opponent may then end the game.
SAME, TAKE, MISS, GIFT, PASS = range(5)
CHOICE = -1.0
"""In place of an edge's chance: the mover may pick it."""

EDGE = np.dtype([("chance", np.float64), ("target", np.int32), ("kind", np.int8)])
NODE = np.dtype([("row", np.int32), ("end", np.int32)])
"""A node's edges run from the previous node's `end` to its own."""
Edges = NDArray[np.void]
Nodes = NDArray[np.void]

TOLERANCE = 1e-12


@compiled
def iterate(
    nodes: Nodes, edges: Edges, values: NDArray[np.float64], pairs_left: int, alone: bool
) -> None:
    """Sweeps the nodes until no value moves.

    `values` has a column for each lead, with 0 in the middle. With only that column, it is the
    margin. Leads of more than `pairs_left` are decided, and keep the result that they hold.
    Alone, a value is minus the attempts left.
    """
    last = values.shape[1] - 1
    middle = last // 2
    reach = min(middle, pairs_left)
    columns = range(middle - reach, middle + reach + 1)
    mean, best = np.empty(last + 1), np.empty(last + 1)
    change = np.inf
    while change > TOLERANCE:
        change, start = 0.0, 0
        for node in nodes:
            for column in columns:
                mean[column], best[column] = 0.0, -np.inf
            by_chance = False
            for at in range(start, node["end"]):
                chance, kind, target = edges[at]["chance"], edges[at]["kind"], edges[at]["target"]
                by_chance |= chance != CHOICE
                pairs = int((kind == TAKE) | (kind == GIFT))
                shift, gain = (pairs, 0) if last else (0, pairs)
                for column in columns:
                    if alone:
                        # Collecting a gift takes an attempt of its own.
                        value = values[target, column] - (kind != SAME) - (kind == GIFT)
                    elif (kind == MISS) | (kind == GIFT):
                        value = -(gain + values[target, last - column + shift])
                    else:
                        value = gain + values[target, column + shift]
                    if kind == PASS:
                        value = min(value, np.sign(column - middle))
                    if chance == CHOICE:
                        best[column] = max(best[column], value)
                    else:
                        mean[column] += chance * value
            for column in columns:
                value = max(best[column], mean[column]) if by_chance else best[column]
                change = max(change, abs(value - values[node["row"], column]))
                values[node["row"], column] = value
            start = node["end"]
