"""What each flip does to both memories, written out as a graph.

This is plain Python that numba can also compile. The solver runs it compiled, and advice runs it
as it is, for positions that only a stray flip can lead to.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PLAYER = 0
"""The seat that is solved for. The opponents have the seats after it."""

# A node is the start of an attempt, or has one card face up: to be followed by any card, or by a
# remembered one.
START, FACE_UP, PASSING = range(3)
# Who takes a pair along an edge. If someone does, the edge leads to a node with one pair fewer.
NOBODY, PLAYER_TAKES, OPPONENT_TAKES = range(3)
CHOICE = -1.0
"""In place of an edge's chance: the player may pick it."""

Edge = tuple[float, int, int]
"""Its chance, the node that it leads to, and who takes a pair."""


class Contest(NamedTuple):
    capacity: int
    their_capacity: int
    players: int
    extra_turn: bool
    they_play_safe: bool


class Memories(NamedTuple):
    """Slots are numbered from the newest. A bit for each says whether both its cards are known."""

    n: int
    """Pairs on the table."""
    k: int
    """Keys in the player's memory."""
    j: int
    """How many of the newest are also in the opponents'."""
    my_pairs: int
    their_pairs: int


def node_of(contest: Contest, m: Memories, seat: int, stage: int) -> int:
    """All but n, as one number."""
    my_pairs = m.my_pairs
    if m.n <= contest.capacity:
        # The player will forget nothing more, so what only they remember needs no order.
        only_mine, packed = my_pairs >> m.j, 0
        while only_mine:
            only_mine, packed = only_mine & (only_mine - 1), packed << 1 | 1
        my_pairs = packed << m.j | _lowest(my_pairs, m.j)
    return ((((my_pairs << 9 | m.their_pairs) << 6 | m.k) << 4 | m.j) << 2 | seat) << 2 | stage


def starts_an_attempt(node: Any) -> Any:
    """For one node, or an array of them."""
    return node & 3 == START


def _unpacked(n: int, node: int) -> tuple[Memories, int, int]:
    m = Memories(n, node >> 8 & 63, node >> 4 & 15, node >> 23, node >> 14 & 511)
    return m, node >> 2 & 3, node & 3


def _lowest(bits: int, count: int) -> int:
    return bits & ((1 << count) - 1)


def _without(bits: int, slot: int) -> int:
    return bits >> (slot + 1) << slot | _lowest(bits, slot)


def _turned(contest: Contest, m: Memories, slot: int, my_pair: int, their_pair: int) -> Memories:
    """After a card of this slot is turned. Slot k stands for a key that nobody remembers."""
    k = min(m.k + (slot == m.k), contest.capacity)
    j = min(m.j + (slot >= m.j), contest.their_capacity)
    my_pairs = _lowest(_without(m.my_pairs, slot) << 1 | my_pair, k)
    return Memories(
        m.n, k, j, my_pairs, _lowest(_without(m.their_pairs, slot) << 1 | their_pair, j)
    )


def turned_again(contest: Contest, m: Memories, slot: int) -> Memories:
    return _turned(contest, m, slot, m.my_pairs >> slot & 1, m.their_pairs >> slot & 1)


def _runs(m: Memories, first: int, stop: int) -> list[tuple[int, int]]:
    """Neighbouring slots of one kind have the same effect: each run's first, and its length."""
    runs = [(0, 0)][:0]  # An empty list whose type numba can see.
    previous = -1
    for slot in range(first, stop):
        kind = (m.my_pairs >> slot & 1) + 2 * (m.their_pairs >> slot & 1) + 4 * (slot < m.j)
        if kind == previous:
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((slot, 1))
        previous = kind
    return runs


def take(contest: Contest, m: Memories, seat: int, chance: float) -> Edge:
    """The newest slot's pair is taken."""
    rest = Memories(m.n - 1, m.k - 1, m.j - 1, m.my_pairs >> 1, m.their_pairs >> 1)
    on = seat if contest.extra_turn else (seat + 1) % contest.players
    return chance, node_of(contest, rest, on, START), OPPONENT_TAKES if seat else PLAYER_TAKES


def miss(contest: Contest, m: Memories, seat: int, chance: float) -> Edge:
    return chance, node_of(contest, m, (seat + 1) % contest.players, START), NOBODY


def new_card(contest: Contest, m: Memories, seat: int, second: bool) -> list[Edge]:
    """This seat turns a card that it does not remember."""
    draws = [(2 * (m.n - m.k), _turned(contest, m, m.k, 0, 0), False)]
    # A face-up card's slot stands alone, since its partner is the only match.
    for slot, alike in [(0, 1)][: int(second)] + _runs(m, int(second), m.k):
        i_know_both, they_know_one = m.my_pairs >> slot & 1, int(slot < m.j)
        both_in_view = _turned(contest, m, slot, 1, they_know_one)
        if seat != PLAYER and not they_know_one:
            # To them it is a new key. It may be the very card that the player remembers.
            draws.append((alike, both_in_view, False))
            draws.append((alike, turned_again(contest, m, slot), False))
        elif not (m.their_pairs >> slot & 1 if seat != PLAYER else i_know_both):
            draws.append((alike, both_in_view, slot == 0 or not second))

    new_cards = sum([cards for cards, _, _ in draws])
    edges = [(0.0, 0, 0)][:0]
    for cards, after, matches in draws:
        if matches:
            edges.append(take(contest, after, seat, cards / new_cards))
        elif cards and second:
            edges.append(miss(contest, after, seat, cards / new_cards))
        elif cards:
            edges.append((cards / new_cards, node_of(contest, after, seat, FACE_UP), NOBODY))
    return edges


def _players_edges(contest: Contest, m: Memories, stage: int) -> list[Edge]:
    if stage == START and m.my_pairs:
        pairs = [slot for slot, _ in _runs(m, 0, m.k) if m.my_pairs >> slot & 1]
        return [take(contest, turned_again(contest, m, slot), PLAYER, CHOICE) for slot in pairs]
    edges = [(0.0, 0, 0)][:0] if stage == PASSING else new_card(contest, m, PLAYER, stage != START)
    for slot, _ in _runs(m, int(stage != START), m.k):
        after = turned_again(contest, m, slot)
        if stage == START and m.k >= 2:
            edges.append((CHOICE, node_of(contest, after, PLAYER, PASSING), NOBODY))
        elif stage != START and not m.my_pairs >> slot & 1:
            edges.append(miss(contest, after, PLAYER, CHOICE))
    return edges


def _opponents_edges(contest: Contest, m: Memories, seat: int, stage: int) -> list[Edge]:
    if stage == START and m.their_pairs:
        newest = 0
        while not m.their_pairs >> newest & 1:
            newest += 1
        return [take(contest, turned_again(contest, m, newest), seat, 1.0)]
    if stage != START and contest.they_play_safe and m.j >= 2:
        return [
            miss(contest, turned_again(contest, m, slot), seat, alike / (m.j - 1))
            for slot, alike in _runs(m, 1, m.j)
        ]
    return new_card(contest, m, seat, stage != START)


def edges_from(contest: Contest, n: int, node: int) -> list[Edge]:
    """A node is worth the best of its choices, and of the expectation over its chances."""
    m, seat, stage = _unpacked(n, node)
    if seat == PLAYER:
        return _players_edges(contest, m, stage)
    return _opponents_edges(contest, m, seat, stage)


def explore(
    contest: Contest, n: int, starts: NDArray[np.int64]
) -> tuple[
    NDArray[np.int64], NDArray[np.int64], NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]
]:
    """Every node with n pairs that these lead to, and where its edges end; then the edges' parts.

    An edge's target is an index into the nodes, unless a pair is taken: then it is a node.
    """
    nodes = list(starts)
    indices = {}
    for index, node in enumerate(nodes):
        indices[node] = index
    ends, chances, targets, takers = [0][:0], [0.0][:0], [0][:0], [0][:0]
    while len(ends) < len(nodes):
        for chance, target, taker in edges_from(contest, n, nodes[len(ends)]):
            if taker == NOBODY and target not in indices:
                indices[target] = len(nodes)
                nodes.append(target)
            chances.append(chance)
            targets.append(indices[target] if taker == NOBODY else target)
            takers.append(taker)
        ends.append(len(targets))
    return np.array(nodes), np.array(ends), np.array(chances), np.array(targets), np.array(takers)
