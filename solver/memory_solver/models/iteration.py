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
NODE = np.dtype([("row", np.int32), ("start", np.int32), ("end", np.int32)])
"""A row of the values, and the range of its edges."""
Edges = NDArray[np.void]
Nodes = NDArray[np.void]
Values = NDArray[np.float64]

TOLERANCE = 1e-13


@compiled
def _sweep(nodes: Nodes, edges: Edges, values: Values, pairs_left: int, alone: bool) -> float:
    """Updates each node once, in order. Returns how far a value moved."""
    last = values.shape[1] - 1
    middle = last // 2
    reach = min(middle, pairs_left)
    columns = range(middle - reach, middle + reach + 1)
    mean, best = np.empty(last + 1), np.empty(last + 1)
    change = 0.0
    for node in nodes:
        for column in columns:
            mean[column], best[column] = 0.0, -np.inf
        by_chance = False
        for at in range(node["start"], node["end"]):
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
    return change


@compiled
def _put_first(
    nodes: Nodes, edges: Edges, pending: NDArray[np.bool_], order: NDArray[np.int64]
) -> int:
    """Lists nodes that lead to no pending row, and so on from those. Returns how many there are."""
    count, before = 0, -1
    while count > before:
        before = count
        for index in range(len(nodes)):
            ready = pending[nodes[index]["row"]]
            for at in range(nodes[index]["start"], nodes[index]["end"] * ready):
                ready &= not pending[edges[at]["target"]]
            if ready:
                pending[nodes[index]["row"]], order[count] = False, index
                count += 1
    return count


def iterate(nodes: Nodes, edges: Edges, values: Values, pairs_left: int, alone: bool) -> None:
    """Fills in each node's row of `values`. All other rows are known already.

    `values` has a column for each lead, with 0 in the middle. With only that column, it is the
    margin. Leads of more than `pairs_left` are decided, and keep the result that they hold.
    Alone, a value is minus the attempts left.

    Nodes that can reach a cycle, which a full memory makes, are swept until no value moves.
    """
    pending, order = np.zeros(len(values), np.bool_), np.empty(len(nodes), np.int64)
    pending[nodes["row"]] = True
    acyclic = _put_first(nodes, edges, pending, order)
    _sweep(nodes[order[:acyclic]], edges, values, pairs_left, alone)
    on_a_cycle = nodes[pending[nodes["row"]]]
    while _sweep(on_a_cycle, edges, values, pairs_left, alone) > TOLERANCE:
        pass
