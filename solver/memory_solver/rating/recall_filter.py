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
"""A level's first chance is 1, and this one keeps a card as a turn starts."""
SET = np.dtype([("cards", "i8"), ("lacking", "i8"), ("is_a_group", "i8"), ("not_taken", "f8")])
"""`lacking` is how many lucky flips would make a match of it, and `not_taken` the chance that
someone who remembers it does not take it."""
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
        belief[key, cards] *= 1 / total


def _take_stock(belief: Any, sets: Any, left: Any, known: Any, new: Any) -> float:
    """By key, `known` gets the chance that it is a known group, and `new` how many of its cards are
    new to a player who takes no such group. Returns the sum of `new`."""
    total = 0.0
    for key in range(len(belief)):
        as_a_group = not_held = 0.0
        for cards in range(len(sets)):
            as_a_group += belief[key, cards] * sets[cards].is_a_group
            not_held += (
                belief[key, cards] * sets[cards].not_taken * max(left[key] - sets[cards].cards, 0)
            )
        known[key], new[key] = as_a_group, not_held / (1 - as_a_group * (1 - SLIP))
        total += new[key]
    return total


def _begin(belief: Any, sets: Any, left: Any, sides: bool, known: Any, new: Any, found: Any) -> Any:
    """The chance that the level's bot would match now. `found` gets each key's chance by luck."""
    all_new, knows_none, chance = _take_stock(belief, sets, left, known, new), 1.0, 0.0
    for key in range(len(belief)):
        knows_none *= 1 - known[key]
    for key in range(len(belief)):
        others, lucky = all_new - new[key], 0.0
        for cards in range(len(sets) if left[key] else 0):
            own, ways, draws = max(left[key] - sets[cards].cards, 0), sets[cards].not_taken, 1.0
            for turned in range(sets[cards].lacking):
                gone = 0 if sides else turned
                ways, draws = ways * max(own - gone, 0), draws * max(own + others - gone, 1)
            lucky += belief[key, cards] * ways / draws
        found[key] = knows_none * lucky / (1 - known[key] * (1 - SLIP))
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
        for cards in range(len(sets)):
            belief[key, cards] *= (if_known if sets[cards].is_a_group else if_not) + TINY
        _normalise(belief, key)


def _miss(belief: Any, sets: Any, left: Any, guesses: int, known: Any, new: Any) -> None:
    """They knew no group. And the fewer cards were new to them, the likelier their choice."""
    all_new = _take_stock(belief, sets, left, known, new)
    for key in range(len(belief)):
        for cards in range(len(sets)):
            choices = max(max(left[key] - sets[cards].cards, 0) + all_new - new[key], 1)
            ways = choices
            for _ in range(guesses - 1):
                ways *= choices
            belief[key, cards] *= sets[cards].not_taken / ways
        _normalise(belief, key)


def follow(
    steps: Any, sets: Any, sizes: Any, sides: bool, guesses: int, chances: Any, of_a_match: Any
) -> None:
    """Fills in the chance of a match, by level and attempt. `sizes` are each key's cards."""
    known, new, found = np.zeros(len(sizes)), np.zeros(len(sizes)), np.zeros(len(sizes))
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
                chance = _begin(belief, sets, left, sides, known, new, found)
                if step.number < of_a_match.shape[1]:  # The last attempt may still go on.
                    of_a_match[level, step.number] = chance
            elif step.kind == MATCH:
                _match(belief, sets, step.key, known, found)
            else:
                _miss(belief, sets, left, guesses, known, new)
