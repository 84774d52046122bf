"""What the turn so far says about the memory of the player who is on, beyond the cards' ages.

Someone who has just opened a card of a seen pair has probably remembered the other. Someone who
has taken three pairs in a row has probably used up most of what they knew.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from memory_solver.simulation.position import Position

_SHARES = (np.arange(20)[:, None] + 0.5) / 20
"""The midpoints for an integral from 0 to 1."""


def clues(position: Position, held: Any) -> tuple[Any, Any]:
    """Two chances for each row of `held`, which is the mover's chance of holding each card.

    One is that they turned their last card because they know its group. The other is that a further
    group which they may know is known.
    """
    cards, looks, opening = position.cards, position.looks[0], position.opening
    opened = cards[opening[0]] if opening and min(opening) >= 0 else None
    by_key = defaultdict(list)
    for index, card in enumerate(cards):
        is_barred = opened == card and (position.rules.sides or index in opening)
        if looks[index] and not is_barred:
            by_key[card.key].append(index)

    def holds(some: list[int], needed: int) -> Any:
        """The chance of remembering the likeliest of these cards."""
        return np.sort(held[:, some])[:, -needed:].prod(axis=1) * (len(some) >= needed)

    size, taking = position.rules.group_size, np.zeros(len(held))
    rest = holds(by_key.pop(opened.key, []), size - len(opening)) if opened else taking
    groups = np.array(
        [taking, *(holds(some, size) for some in by_key.values() if some[size - 1 :])]
    )
    if opened and all(cards[index].key == opened.key for index in opening):
        taking = _chance_of_taking(position, held, rest, groups)
    return taking, _share_left(groups, position.matches + bool(opening))


def _chance_of_taking(position: Position, held: Any, rest: Any, groups: Any) -> Any:
    """Bayes's rule, card by card. They knew the group from the start, or from a card that they
    turned at random, or they do not know it yet."""
    groups = groups * _share_left(groups, position.matches)
    taking, guessing = rest / (1 + groups.sum(axis=0)), (1 - groups).prod(axis=0)
    new_cards = np.maximum(len(position.cards) - held.sum(axis=1), 1)
    for turned, card in enumerate(position.opening):
        if turned and not position.rules.together:
            taking = taking + guessing * rest
        taking = taking * held[:, card] / (position.rules.group_size - turned)
        guessing = guessing * (1 - held[:, card]) / new_cards
    return taking / np.maximum(taking + guessing, 1e-300)


def _share_left(groups: Any, taken: int) -> Any:
    """Of the groups that their ages would leave in memory, after this many were taken.

    A player takes known groups in a random order. If a share t of that order is still to come, the
    odds on each group that is left are t times what they were.
    """
    if not taken or len(groups) == 1:
        return np.ones(groups.shape[1])
    fits = 1 - groups[:, None] * (1 - _SHARES)
    weights = np.exp((taken - 1) * np.log(1 - _SHARES) + np.log(fits).sum(axis=0)) + 1e-300
    left = ((groups[:, None] * _SHARES / fits).sum(axis=0) * weights).sum(axis=0)
    return left / weights.sum(axis=0) / np.maximum(groups.sum(axis=0), 1e-300)
