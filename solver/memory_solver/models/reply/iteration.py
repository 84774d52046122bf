"""Values the nodes of one layer: all those with the same number of pairs on the table."""

import numpy as np
from numpy.typing import NDArray

from memory_solver.compiled import compiled

TOLERANCE = 1e-13

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@compiled
def _update(
    node: int, ends: Ints, chances: Floats, targets: Ints, values: Floats, scratch: Floats
) -> float:
    """Returns how far the node's values moved."""
    columns = values.shape[1]
    mean, best = scratch[0], scratch[1]
    mean[:], best[:] = 0.0, -np.inf
    by_chance = False
    for edge in range(ends[node - 1] if node else 0, ends[node]):
        chance, there = chances[edge], values[targets[edge]]
        if chance < 0:
            for column in range(columns):
                best[column] = max(best[column], there[column])
        else:
            by_chance = True
            for column in range(columns):
                mean[column] += chance * there[column]
    change, here = 0.0, values[node]
    for column in range(columns):
        value = max(best[column], mean[column]) if by_chance else best[column]
        change = max(change, abs(value - here[column]))
        here[column] = value
    return change


@compiled
def iterate(ends: Ints, chances: Floats, targets: Ints, values: Floats) -> None:
    """Fills in a row of `values` for each node. The rows after those are known already.

    A negative chance marks a choice. Most nodes lead only out of the layer, and are valued once.
    Those that can reach a cycle, which a full memory makes, are swept until no value moves.
    """
    scratch = np.empty((2, values.shape[1]))
    known = np.arange(len(values)) >= len(ends)
    unknown = np.arange(len(ends))[::-1].copy()
    while True:
        for node in unknown:
            ready = True
            for edge in range(ends[node - 1] if node else 0, ends[node]):
                ready &= known[targets[edge]]
            if ready:
                _update(node, ends, chances, targets, values, scratch)
                known[node] = True
        if not known[unknown].any():
            break
        unknown = unknown[~known[unknown]]
    change = np.inf
    while change > TOLERANCE:
        change = 0.0
        for node in unknown:
            change = max(change, _update(node, ends, chances, targets, values, scratch))
