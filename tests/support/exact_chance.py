"""The exact chance that a level beats level 9 on a few pairs. It shares no code with ours."""

from functools import cache
from itertools import product

NEW, SEEN, HELD = range(3)
"""A card that nobody has seen, one that only level 9 remembers, and one that both do."""


def chance_against_level_9(level, ages, lead):
    """One card of each pair has been seen, so many turns ago. The level's turn has begun."""
    keep = level / 9

    def tidy(cards):
        pairs = sorted(tuple(sorted(cards[at : at + 2])) for at in range(0, len(cards), 2))
        return tuple(card for pair in pairs for card in pair)

    def faded(cards, keeps):
        held = [at for at, card in enumerate(cards) if card == HELD]
        for kept in product((True, False), repeat=len(held)):
            after, chance = list(cards), 1
            for at, is_kept in zip(held, kept, strict=True):
                after[at] = HELD if is_kept else SEEN
                chance *= keeps[at] if is_kept else 1 - keeps[at]
            yield tidy(after), chance

    @cache
    def wins(cards, lead, on):
        if not cards:
            return float(lead > 0)
        new = [at for at, card in enumerate(cards) if card < (SEEN if on else HELD)]
        known = [at for at in range(len(cards)) if at not in new and at ^ 1 not in new]
        total = 0
        for first in (firsts := known[:1] or new):
            seconds = [at for at in new if at != first] if first ^ 1 in new else [first ^ 1]
            total += sum(turned(cards, lead, on, first, at) for at in seconds) / len(seconds)
        return total / len(firsts)

    def turned(cards, lead, on, first, second):
        if first ^ 1 == second:
            rest = [card for at, card in enumerate(cards) if at not in (first, second)]
            return wins(tidy(rest), lead + (-1 if on else 1), on)
        after = [HELD if at in (first, second) else card for at, card in enumerate(cards)]
        ways = faded(after, [keep] * len(after))
        return sum(chance * wins(each, lead, 1 - on) for each, chance in ways)

    keeps = [keep**age for age in ages for _ in range(2)]
    return sum(
        chance * wins(each, lead, 0) for each, chance in faded([HELD, NEW] * len(ages), keeps)
    )
