"""Which tables exist, and where a node's values are in one.

A table has a layer for each number of pairs. `positions` holds each layer's number of nodes, and
then the layers' nodes, sorted. `values` holds a row for each node: its margin, or to win its value
at each lead from -n to n.
"""

import re
from typing import Any

import numpy as np

from memory_solver.models.model import OpponentStrategy, Setting
from memory_solver.models.reply.transitions import Contest
from memory_solver.models.tables import Objective, Table, TableSpec

NAME = "reply"
SIZES = (8, 12, 18, 26, 36)
"""A table serves every smaller board too. Several sizes spare a small board the largest's wait."""
MAX_PLAYERS = 4
MAX_CAPACITY = 12
MAX_THEIR_CAPACITY = 9
_LARGEST_OPPONENT_M = {
    (2, Objective.MARGIN): {36: 9},
    (2, Objective.WIN): {36: 4, 26: 7, 18: 9},
    (3, Objective.MARGIN): {36: 7, 26: 9},
    (4, Objective.MARGIN): {36: 6, 26: 8, 18: 9},
}
"""By players and objective, and then by pairs: what keeps a table under 80 MiB. It applies with
perfect recall and no extra turn, where many known pairs can lie at once."""


def reply_spec(setting: Setting) -> TableSpec | None:
    objective, capacity, opponent, players = setting[:4]
    if opponent is None or opponent.capacity is None or objective is Objective.SOLO:
        return None
    if setting.largest_key > 2:
        return None
    pairs, dealt = setting.twos, setting.cards_dealt // 2
    theirs, most_players = opponent.capacity, 2 if objective is Objective.WIN else MAX_PLAYERS
    if not (1 <= theirs <= MAX_THEIR_CAPACITY and 2 <= players <= most_players):
        return None
    if capacity is not None and capacity < theirs:
        return None
    if capacity is not None and capacity > MAX_CAPACITY:
        if capacity < pairs:
            return None
        capacity = None
    most = _most_pairs(setting._replace(capacity=capacity), theirs)
    if pairs > most:
        return None
    # By the deal, so that a game needs no further table as it shrinks.
    keys = next(size for size in SIZES if size >= min(dealt, most))
    capacity = keys if capacity is None else min(capacity, keys)
    variant = f"against{players - 1}-{opponent.strategy}-M{min(theirs, keys)}"
    return TableSpec(
        NAME, objective, keys, capacity, variant=variant + "-one_attempt" * (not setting.extra_turn)
    )


def _most_pairs(setting: Setting, theirs: int) -> int:
    if setting.extra_turn or setting.capacity is not None:
        return SIZES[-1]
    limits = _LARGEST_OPPONENT_M[setting.players, setting.objective]
    return max(pairs for pairs, most in limits.items() if theirs <= most)


def contest_of(spec: TableSpec) -> Contest:
    found = re.fullmatch(r"against(\d)-(\w+)-M(\d)(-one_attempt)?", spec.variant)
    assert found is not None
    plays_safe = found[2] == OpponentStrategy.ONE_NEW
    return Contest(spec.capacity, int(found[3]), int(found[1]) + 1, not found[4], plays_safe)


def row_length(spec: TableSpec, n: int) -> int:
    return 2 * n + 1 if spec.objective is Objective.WIN else 1


def layers(table: Table) -> list[tuple[Any, Any]]:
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
