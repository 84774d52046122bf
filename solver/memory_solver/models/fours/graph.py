"""The rules of four of a kind, written out as a graph for `iteration` to solve.

A node is worth the best of its choice edges and the expectation over its chance edges. Each
position has a node for the start of an attempt. For each card that could be face up, there is also
a node for the second flip, and one for the best remembered second card.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.fours.layout import MAX_KEYS, ONE_OF_FOUR, ONE_OF_TWO, TWO_OF_FOUR
from memory_solver.models.iteration import CHOICE, GIFT, MISS, PASS, SAME, TAKE, Edges, Nodes

POWERS = tuple(3**power for power in range(MAX_KEYS + 1))
NEW_CARDS = (3, 2, 1)
"""By slot."""
ROWS_PER_POSITION = 6
"""Spare rows for a position's face-up nodes: two for each kind of slot."""


class PackedKnowledge(NamedTuple):
    fours: int
    twos: int
    size: int
    code: int


class Rows(NamedTuple):
    capacity: int
    block_start: NDArray[np.int64]
    face_up_start: NDArray[np.int64]
    """By a position's row: the first of its spare rows."""
    alone: bool
    """A player alone has no use for a pass or a safe card."""


def _with(p: PackedKnowledge, slot: int) -> PackedKnowledge:
    """Adds a slot as the newest."""
    return PackedKnowledge(p.fours, p.twos, p.size + 1, p.code * 3 + slot)


def _without(p: PackedKnowledge, index: int) -> tuple[PackedKnowledge, int]:
    newer = POWERS[p.size - 1 - index]
    older, slot = divmod(p.code // newer, 3)
    return PackedKnowledge(p.fours, p.twos, p.size - 1, older * newer + p.code % newer), slot


def _unremembered(p: PackedKnowledge, slot: int, keys: int) -> PackedKnowledge:
    """Adds keys with as many cards as this slot's key has, outside memory."""
    if slot == ONE_OF_TWO:
        return PackedKnowledge(p.fours, p.twos + keys, p.size, p.code)
    return PackedKnowledge(p.fours + keys, p.twos, p.size, p.code)


def _forget_down_to(p: PackedKnowledge, size: int) -> PackedKnowledge:
    while p.size > size:
        rest, slot = _without(p, 0)
        p = _unremembered(rest, slot, 1)
    return p


def _unremembered_cards(p: PackedKnowledge, slot: int) -> int:
    return 2 * p.twos if slot == ONE_OF_TWO else 4 * p.fours


def _new_cards(p: PackedKnowledge) -> int:
    cards = 4 * p.fours + 2 * p.twos
    for index in range(p.size):
        cards += NEW_CARDS[_without(p, index)[1]]
    return cards


def _taken_with_new_card(rest: PackedKnowledge, slot: int) -> PackedKnowledge:
    """What is left when a new card of this slot's key has been paired with a remembered one."""
    if slot == ONE_OF_FOUR:
        return _unremembered(rest, ONE_OF_TWO, 1)
    return _with(rest, ONE_OF_TWO) if slot == TWO_OF_FOUR else rest


def _row(rows: Rows, p: PackedKnowledge) -> int:
    """As `layout.row`."""
    start: int = rows.block_start[p.fours, p.twos, p.size]
    if p.fours + p.twos + p.size > rows.capacity:
        return start + p.code
    others = twos = 0
    for index in range(p.size):
        slot = _without(p, index)[1]
        others += slot != ONE_OF_FOUR
        twos += slot == ONE_OF_TWO
    return start + others * (others + 1) // 2 + twos


def _face_up_row(rows: Rows, rest: PackedKnowledge, slot: int) -> int:
    """The second flip's node. The next row is that of the best remembered second card."""
    start: int = rows.face_up_start[_row(rows, _unremembered(rest, slot, 1))]
    return start + 2 * slot


def _add(edges: Edges, count: int, chance: float, kind: int, target: int) -> int:
    edges[count]["chance"], edges[count]["kind"], edges[count]["target"] = chance, kind, target
    return count + 1


def _first_flip(rows: Rows, p: PackedKnowledge, edges: Edges, count: int) -> int:
    each, previous = 1 / _new_cards(p), -1
    for slot in (ONE_OF_FOUR, ONE_OF_TWO):
        cards = _unremembered_cards(p, slot)
        if cards > 0:
            # The face-up card needs a slot, and is in plain sight even at capacity 0.
            rest = _forget_down_to(_unremembered(p, slot, -1), max(rows.capacity, 1) - 1)
            count = _add(edges, count, each * cards, SAME, _face_up_row(rows, rest, slot))
    for index in range(p.size):
        rest, slot = _without(p, index)
        taken = _row(rows, _taken_with_new_card(rest, slot))
        count = _add(edges, count, each * NEW_CARDS[slot], TAKE, taken)
        # Neighbours of one kind are the same choice.
        if slot != previous and slot == TWO_OF_FOUR:
            count = _add(edges, count, CHOICE, TAKE, _row(rows, _unremembered(rest, ONE_OF_TWO, 1)))
        if slot != previous and rest.size and not rows.alone:
            count = _add(edges, count, CHOICE, PASS, _face_up_row(rows, rest, slot) + 1)
        previous = slot
    return count


def _remembered_second(rows: Rows, p: PackedKnowledge, edges: Edges, count: int) -> int:
    """The face-up card is p's newest slot."""
    previous = -1
    for index in range(p.size - 1):
        rest, slot = _without(p, index)
        if slot != previous:
            count = _add(edges, count, CHOICE, MISS, _row(rows, _with(rest, slot)))
        previous = slot
    return count


def _new_second(rows: Rows, p: PackedKnowledge, edges: Edges, count: int) -> int:
    """The face-up card is p's newest slot."""
    each = 1 / _new_cards(p)
    for slot in (ONE_OF_FOUR, ONE_OF_TWO):
        cards = _unremembered_cards(p, slot)
        if cards > 0:
            missed = _forget_down_to(_with(_unremembered(p, slot, -1), slot), rows.capacity)
            count = _add(edges, count, each * cards, MISS, _row(rows, missed))
    for index in range(p.size):
        rest, slot = _without(p, index)
        chance = each * NEW_CARDS[slot]
        if index < p.size - 1 and slot == ONE_OF_FOUR:
            count = _add(edges, count, chance, MISS, _row(rows, _with(rest, TWO_OF_FOUR)))
        else:
            kind = GIFT if index < p.size - 1 else TAKE
            count = _add(edges, count, chance, kind, _row(rows, _taken_with_new_card(rest, slot)))
    return count


def _close(nodes: Nodes, count: int, row: int, edges_so_far: int) -> int:
    nodes[count]["row"], nodes[count]["end"] = row, edges_so_far
    nodes[count]["start"] = nodes[count - 1]["end"] if count else 0
    return count + 1


def most_edges(size: int) -> int:
    """A bound on the edges of one position and its face-up nodes."""
    return 8 * (size + 2)


def build(rows: Rows, positions: NDArray[np.int64], nodes: Nodes, edges: Edges) -> int:
    """Fills in the nodes and edges of one layer's positions. Returns the number of nodes."""
    node = edge = 0
    for at in positions:
        p = PackedKnowledge(at[0], at[1], at[2], at[3])
        for slot in (ONE_OF_FOUR, TWO_OF_FOUR, ONE_OF_TWO):
            if p.size < max(rows.capacity, 1) and _unremembered_cards(p, slot):
                rest = _unremembered(p, slot, -1)
                row, face_up = _face_up_row(rows, rest, slot), _with(rest, slot)
                may_play_safe = rest.size > 0 and not rows.alone
                if may_play_safe:
                    edge = _remembered_second(rows, face_up, edges, edge)
                    node = _close(nodes, node, row + 1, edge)
                # A face-up 2/4 is only ever the start of a pass.
                if slot != TWO_OF_FOUR:
                    edge = _new_second(rows, face_up, edges, edge)
                    if may_play_safe:
                        edge = _add(edges, edge, CHOICE, SAME, row + 1)
                    node = _close(nodes, node, row, edge)
        edge = _first_flip(rows, p, edges, edge)
        node = _close(nodes, node, _row(rows, p), edge)
    return node
