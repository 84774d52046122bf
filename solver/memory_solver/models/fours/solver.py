"""Solves four of a kind layer by layer, from the empty table up.

A layer is the positions with the same cards left. A full memory makes cycles within one.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from memory_solver.compiled import compiled_with_its_module
from memory_solver.models.fours import graph
from memory_solver.models.fours.graph import ROWS_PER_POSITION, Rows, most_edges
from memory_solver.models.fours.layout import MAX_KEYS, ONE_OF_TWO, blocks, row_count
from memory_solver.models.iteration import EDGE, NODE, Values, iterate
from memory_solver.models.objective import Objective
from memory_solver.models.spec import Progress

Ints = NDArray[np.int64]

build = compiled_with_its_module(graph.build)


def solve_fours(objective: Objective, capacity: int, reach: int, progress: Progress) -> Values:
    """By row, and by lead from -reach to reach."""
    alone = objective is Objective.SOLO
    positions, layers = _layers(capacity)
    count = len(positions)
    rows = Rows(capacity, np.zeros((MAX_KEYS + 1,) * 3, np.int64), np.zeros(count, np.int64), alone)
    for block, span in blocks(capacity).items():
        rows.block_start[block] = span.start

    has_room = positions[:, 2] < max(capacity, 1)
    spare = ROWS_PER_POSITION * max(int(has_room[layer].sum()) for _, layer in layers)
    # The result if the game stopped now: right for the empty table and for decided leads.
    values = np.tile(np.sign(np.arange(-reach, reach + 1.0)), (count + spare, 1))
    largest = max(layer.size for _, layer in layers)
    nodes = np.empty(largest + spare, NODE)
    edges = np.empty(largest * most_edges(capacity), EDGE)

    done = 0
    for pairs_left, layer in layers:
        roomy = layer[has_room[layer]]
        rows.face_up_start[roomy] = count + ROWS_PER_POSITION * np.arange(roomy.size)
        iterate(
            nodes[: build(rows, positions[layer], nodes, edges)], edges, values, pairs_left, alone
        )
        done += layer.size
        progress(done / count)
    return -values[:count] if alone else values[:count]


def _layers(capacity: int) -> tuple[Ints, list[tuple[int, Ints]]]:
    """Every position as (fours, twos, size, code), and each layer's pairs left and rows."""
    positions = np.empty((row_count(capacity), 4), np.int64)
    twos_left = np.empty(len(positions), np.int64)
    for (fours, twos, size), span in blocks(capacity).items():
        codes, remembered_twos = _memories(size, ordered=fours + twos + size > capacity)
        positions[span.start : span.stop, :3] = fours, twos, size
        positions[span.start : span.stop, 3] = codes
        twos_left[span.start : span.stop] = twos + remembered_twos

    pairs_left = 2 * positions[:, :3].sum(axis=1) - twos_left
    layer = pairs_left * (MAX_KEYS + 1) + twos_left
    # Fuller memories first, since a miss leads to them.
    order = np.lexsort((-positions[:, 2], layer))
    _empty_table, *layers = np.split(order, np.flatnonzero(np.diff(layer[order])) + 1)
    return positions, [(int(pairs_left[rows[0]]), rows) for rows in layers]


@cache
def _memories(size: int, *, ordered: bool) -> tuple[Ints, Ints]:
    """The code of each memory of this size, in the order of their rows, and its number of 1/2s."""
    if ordered:
        codes = np.arange(3**size)
    else:
        counts = [(others - twos, twos) for others in range(size + 1) for twos in range(others + 1)]
        codes = np.array([int("0" + "1" * pairs + "2" * twos, 3) for pairs, twos in counts])
    twos = np.zeros_like(codes)
    for place in range(size):
        twos += codes // 3**place % 3 == ONE_OF_TWO
    return codes, twos
