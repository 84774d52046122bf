"""The forward filter of a hidden Markov model, whose hidden state is what a player remembers.

For one level, `belief` has by key the chance of each set of its cards being in memory. A set is a
number with a bit for each card. Keys are treated as independent, and each dud is a key of one card.
This is compiled, so it has loops where numpy would have arrays.
"""

from typing import Any

import numpy as np

SEE, FADE, SHUFFLE, TAKE, BEGIN, MATCH, MISS = range(7)
STEP = np.dtype([(name, np.int64) for name in ("kind", "key", "bit", "number")])
"""`number` is which of a level's chances takes the card in, how many turns fade the memory, or
which attempt begins."""
KEEP = 1
"""Which of those chances keeps a card as a turn starts."""
SET = np.dtype([("cards", np.int64), ("lacking", np.int64), ("is_a_group", np.int64)])
"""`lacking` is how many lucky flips would make a match of it."""
SLIP = 0.005
"""The chance of missing a group that is remembered, so that one stray tap rules no level out."""
TINY = 1e-9


def _move(belief: Any, key: int, bit: int, to_held: bool, chance: float) -> None:
    """One card comes into memory, or leaves it, with this chance."""
    for cards in range(belief.shape[1]):
        if (cards & bit > 0) != to_held:
            belief[key, cards ^ bit] += chance * belief[key, cards]
            belief[key, cards] *= 1 - chance


def _fade(belief: Any, keep: float) -> None:
    for key in range(len(belief)):
        bit = 1
        while bit < belief.shape[1]:
            _move(belief, key, bit, False, 1 - keep)
            bit *= 2


def _normalise(belief: Any, key: int) -> None:
    total = 0.0
    for cards in range(belief.shape[1]):
        total += belief[key, cards]
    for cards in range(belief.shape[1]):
        belief[key, cards] /= total


def _weigh_groups(belief: Any, sets: Any, key: int, odds: float) -> None:
    for cards in range(len(sets)):
        belief[key, cards] *= odds if sets[cards].is_a_group else 1.0
    _normalise(belief, key)


def _rule_out_groups(belief: Any, sets: Any, left: Any, new: Any) -> float:
    """Fills `new` with each key's expected cards that are not in memory, and returns their sum."""
    total = 0.0
    for key in range(len(belief)):
        _weigh_groups(belief, sets, key, SLIP)
        new[key] = 0
        for cards in range(len(sets)):
            new[key] += belief[key, cards] * max(left[key] - sets[cards].cards, 0)
        total += new[key]
    return total


def _begin(belief: Any, sets: Any, left: Any, sides: bool, known: Any, found: Any) -> float:
    """The chance that the level's bot would match now.

    `known` and `found` get by key the chance that it is a known group, and that luck finds it.
    """
    knows_none, guessing, chance = 1.0, belief.copy(), 0.0
    for key in range(len(belief)):
        known[key] = 0
        for cards in range(len(sets)):
            known[key] += belief[key, cards] * sets[cards].is_a_group
        knows_none *= 1 - known[key]
    all_new = _rule_out_groups(guessing, sets, left, found)
    for key in range(len(belief)):
        others, found[key] = all_new - found[key], 0
        for cards in range(len(sets)):
            own, luck = max(left[key] - sets[cards].cards, 0), guessing[key, cards]
            for turned in range(sets[cards].lacking):
                gone = 0 if sides else turned
                luck *= max(own - gone, 0) / max(own + others - gone, 1)
            found[key] += knows_none * luck
        chance += found[key]
    return (1 - SLIP) * min(1 - knows_none + chance, 1)


def _match(belief: Any, sets: Any, taken: int, known: Any, found: Any) -> None:
    """They took this key's group. That is likelier if they knew no other."""
    all_known = 0.0
    for key in range(len(belief)):
        all_known += known[key]
    for key in range(len(belief)):
        rivals = all_known - known[taken] - known[key]
        if_known = known[taken] / max(2 + rivals, 1)
        if_not = known[taken] / max(1 + rivals, 1) + found[taken] / max(1 - known[key], SLIP)
        _weigh_groups(belief, sets, key, (if_known + TINY) / (if_not + TINY))


def _miss(belief: Any, sets: Any, left: Any, guesses: int, new: Any) -> None:
    """They knew no group. And the fewer cards were new to them, the likelier their choice."""
    all_new = _rule_out_groups(belief, sets, left, new)
    for key in range(len(belief)):
        for cards in range(len(sets)):
            choices = max(max(left[key] - sets[cards].cards, 0) + all_new - new[key], 1)
            for _ in range(guesses):
                belief[key, cards] /= choices
        _normalise(belief, key)


def follow(
    steps: Any, sets: Any, sizes: Any, sides: bool, guesses: int, chances: Any, of_a_match: Any
) -> None:
    """Fills in the chance of a match, by level and attempt. `sizes` are each key's cards."""
    known, found, new = np.zeros(len(sizes)), np.zeros(len(sizes)), np.zeros(len(sizes))
    for level in range(len(chances)):
        belief, left = np.zeros((len(sizes), len(sets))), sizes.copy()
        for key in range(len(left)):
            belief[key, 0] = 1
        for step in steps:
            if step.kind == SEE:
                _move(belief, step.key, step.bit, True, chances[level, step.number])
            elif step.kind in (FADE, SHUFFLE):
                _fade(belief, chances[level, KEEP] ** step.number if step.kind == FADE else 0.0)
            elif step.kind == TAKE:
                _move(belief, step.key, step.bit, False, 1.0)
                left[step.key] -= 1
            elif step.kind == BEGIN:
                chance = _begin(belief, sets, left, sides, known, found)
                if step.number < of_a_match.shape[1]:  # The last attempt may still go on.
                    of_a_match[level, step.number] = chance
            elif step.kind == MATCH:
                _match(belief, sets, step.key, known, found)
            else:
                _miss(belief, sets, left, guesses, new)
