"""Where a node's values are in a table.

A table has a layer for each number of pairs. `positions` holds each layer's number of nodes, and
then the layers' nodes, sorted. `values` holds a row for each node: its margin, or to win its value
at each lead from -n to n.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from memory_solver.models.objective import Objective
from memory_solver.models.reply.transitions import Contest
from memory_solver.models.spec import Table


@dataclass(frozen=True)
class ReplyGame:
    """The game that a table solves."""

    objective: Objective
    keys: int
    contest: Contest


def row_length(spec: ReplyGame, n: int) -> int:
    return 2 * n + 1 if spec.objective is Objective.WIN else 1


def layers(table: Table[ReplyGame]) -> list[tuple[Any, Any]]:
    """Each layer's nodes and their rows, by n. Raises ValueError if the arrays do not fit."""
    spec = table.spec
    counts, nodes = table.positions[: spec.keys + 1].tolist(), table.positions[spec.keys + 1 :]
    shapes = [
        (count, row_length(spec, n)) for n, count in zip(range(spec.keys + 1), counts, strict=True)
    ]
    if (sum(counts),) != nodes.shape:
        raise ValueError("the layers do not add up")
    rows = np.split(table.values, np.cumsum([count * length for count, length in shapes])[:-1])
    nodes_by_layer = np.split(nodes, np.cumsum(counts)[:-1])
    return [
        (each, flat.reshape(shape))
        for each, flat, shape in zip(nodes_by_layer, rows, shapes, strict=True)
    ]
