"""A plain recursion over every legal flip of real cards, with perfect recall and under any rules.

It shares nothing with the solvers. A table is a tuple of cards, and `up` holds indices into it.
"""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple


class Card(NamedTuple):
    key: object
    """None for a dud."""
    side: int
    known: bool


def renamed(cards):
    """The same table, whatever the keys are called and wherever they lie. Known duds are gone."""
    by_key = defaultdict(list)
    for card in cards:
        by_key[card.key].append(card[1:])
    duds = [Card(None, *dud) for dud in sorted(by_key.pop(None, [])) if not dud[1]]
    keys = sorted(map(sorted, by_key.values()))
    return (*duds, *(Card(key, *card) for key, group in enumerate(keys) for card in group))


class RuleSearch:
    """Values are seat 0's against level 9, and otherwise the mover's. Alone: minus the attempts."""

    def __init__(self, game, objective, players, against_level_9=False):
        self.size, self.turn_all, self.extra_turn = game.group_size, game.turn_all, game.extra_turn
        self.sided, self.objective, self.players = game.sides is not None, objective, players
        self.twins = players == 2 and not against_level_9
        self._between_attempts = cache(self._between_attempts)

    def value(self, cards, up=(), showed=False, seat=0, lead=0, after_pass=False):
        return max(self.flips(cards, up, showed, seat, lead, after_pass).values())

    def flips(self, cards, up, showed, seat=0, lead=0, after_pass=False):
        """The value of turning each card that may be chosen."""
        legal = [
            at
            for at, card in enumerate(cards)
            if at not in up
            and not (card.key is None and card.known)
            and not (self.sided and up and card.side == cards[up[0]].side)
        ]
        values = {}

        def value_of(at):
            # Cards that are alike in all ways need be tried only once.
            if cards[at] not in values:
                values[cards[at]] = self._turn(cards, (*up, at), showed, seat, lead, after_pass)
            return values[cards[at]]

        def mean(drawn):
            return sum(map(value_of, drawn)) / len(drawn)

        new = [at for at in legal if not cards[at].known]
        if seat:
            return {None: mean(self._cards_to_take(cards, up, legal) or new or legal)}
        flips = {at: value_of(at) for at in legal if cards[at].known}
        for side in {cards[at].side for at in new}:
            drawn = [at for at in new if cards[at].side == side]
            flips |= dict.fromkeys(drawn, mean(drawn))
        return flips

    def _cards_to_take(self, cards, up, legal):
        if len({cards[at].key for at in up}) > 1:
            return []
        known = Counter((card.key, card.side) for card in cards if card.known)

        def whole(key):
            return (known[key, 0] and known[key, 1]) if self.sided else known[key, 0] >= self.size

        return [
            at
            for at in legal
            if cards[at].known and whole(cards[at].key) and cards[at].key == cards[(*up, at)[0]].key
        ]

    def _turn(self, cards, up, showed, seat, lead, after_pass):
        at = up[-1]
        showed |= not cards[at].known
        cards = (*cards[:at], cards[at]._replace(known=True), *cards[at + 1 :])
        keys = {cards[each].key for each in up}
        alike = len(keys) == 1 and None not in keys
        if len(up) < self.size and (alike or len(up) == 1 or self.turn_all):
            return self.value(cards, up, showed, seat, lead, after_pass)

        passed = not (alike or showed)
        if passed and self.twins and after_pass:
            return self._result(lead)
        if passed and self.players == 1 and after_pass:
            return -10_000  # Alone, a second pass would only go round in a circle.
        left = renamed(card for each, card in enumerate(cards) if not (alike and each in up))
        if self.players == 1:
            return self._between_attempts(left, 0, 0, passed) - 1
        gain = alike * (-1 / (self.players - 1) if seat else 1)
        lead, gain = (lead + gain, 0) if self.objective == "win" else (0, gain)
        if alike and self.extra_turn:
            return gain + self._between_attempts(left, seat, lead, False)
        if self.twins:
            return gain - self._between_attempts(left, 0, -lead, passed)
        return gain + self._between_attempts(left, (seat + 1) % self.players, lead, False)

    def _between_attempts(self, cards, seat, lead, after_pass):
        if all(card.key is None for card in cards):
            return self._result(lead)
        return self.value(cards, (), False, seat, lead, after_pass)

    def _result(self, lead):
        return (lead > 0) - (lead < 0)


def lying_cards(referee):
    """The positions that still hold a card, and those cards as a search takes them."""
    lying = [at for at, key in enumerate(referee.keys) if key and at not in referee.taken]
    cards = tuple(
        Card(
            None if referee.keys[at] in referee.duds else referee.keys[at],
            referee.sides[at] if referee.sides else 0,
            at in referee.shown,
        )
        for at in lying
    )
    return lying, cards
