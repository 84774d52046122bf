"""Finds the nodes from the full table down, and then values them from the empty table up."""

import numpy as np
from numpy.typing import NDArray

from memory_solver.compiled import compiled_with_its_module
from memory_solver.models.iteration import EDGE, NODE, SAME, Values, iterate
from memory_solver.models.objective import Objective
from memory_solver.models.reply import transitions
from memory_solver.models.reply.layout import ReplyGame, row_length
from memory_solver.models.reply.transitions import (
    NOBODY,
    PLAYER,
    PLAYER_TAKES,
    START,
    Contest,
    Memories,
    node_of,
    starts_an_attempt,
)
from memory_solver.models.spec import Progress, Table

Ints = NDArray[np.int64]

explore = compiled_with_its_module(transitions.explore)


def solve_reply(spec: ReplyGame, progress: Progress) -> Table[ReplyGame]:
    contest = spec.contest
    layers = _layers(contest, spec.keys, progress)
    sizes = [len(nodes) * row_length(spec, n) for n, nodes in enumerate(layers)]
    values = np.zeros(sum(sizes))
    rows = [
        flat.reshape(len(nodes), -1)
        for flat, nodes in zip(np.split(values, np.cumsum(sizes)[:-1]), layers, strict=True)
    ]
    for n in range(1, spec.keys + 1):
        rows[n][:] = _solve_layer(spec, n, layers[n], layers[n - 1], rows[n - 1])
        progress(0.5 + n / spec.keys / 2)
    counts = [len(nodes) for nodes in layers]
    return Table(spec, values, positions=np.concatenate([counts, *layers]))


def _layers(contest: Contest, keys: int, progress: Progress) -> list[Ints]:
    """By n, the nodes that start an attempt. Those with a card face up are not kept."""
    layers, reached = [], np.empty(0, np.int64)
    for n in range(keys, 0, -1):
        nodes, _, _, targets, takers = explore(
            contest, n, np.union1d(reached, _decisions(contest, n))
        )
        layers.append(np.sort(nodes[starts_an_attempt(nodes)]))
        reached = targets[takers != NOBODY]
        progress((keys - n) / keys / 2)
    return [np.unique(reached), *reversed(layers)]


def _decisions(contest: Contest, n: int) -> list[int]:
    """Every node where the player is on and knows no pair. Any stray play comes back to these."""
    return [
        node_of(contest, Memories(n, k, j, 0, 0), PLAYER, START)
        for k in range(min(n, contest.capacity) + 1)
        for j in range(min(k, contest.their_capacity) + 1)
    ]


def _solve_layer(spec: ReplyGame, n: int, starts: Ints, below: Ints, rows_below: Values) -> Values:
    contest = spec.contest
    nodes, ends, chances, targets, takers = explore(contest, n, starts)
    if spec.objective is Objective.WIN:
        # A lead of more than the pairs left is decided. A taken pair moves the lead by one.
        decided = np.pad(rows_below, [(0, 0), (2, 2)], constant_values=[(0, 0), (-1, 1)])
        mine, theirs = decided[:, 2:], decided[:, :-2]
    else:
        mine, theirs = rows_below + 1, rows_below - 1 / (contest.players - 1)
    # After the layer's own rows come the values of taking a pair: the player's, then an opponent's.
    values = np.concatenate([np.zeros((len(nodes), row_length(spec, n))), mine, theirs])
    takes = takers != NOBODY
    first_row = len(nodes) + np.where(takers[takes] == PLAYER_TAKES, 0, len(below))
    targets[takes] = first_row + np.searchsorted(below, targets[takes])
    edges, graph = np.empty(len(targets), EDGE), np.empty(len(nodes), NODE)
    edges["chance"], edges["target"], edges["kind"] = chances, targets, SAME
    graph["row"], graph["start"], graph["end"] = np.arange(len(nodes)), np.r_[0, ends[:-1]], ends
    # Last found first, since a node's edges mostly lead to those that were found after it.
    iterate(graph[::-1].copy(), edges, values, n, alone=False)
    return values[: len(starts)]
