"""A recursion over every legal attempt on real cards, where all are named before any is seen."""

from collections import defaultdict
from itertools import combinations
from statistics import fmean

from tests.support.rule_search import RuleSearch


class AttemptSearch(RuleSearch):
    def value(self, cards, up=(), showed=False, seat=0, lead=0, after_pass=False):
        if not seat:
            return max(self.attempts(cards, lead, after_pass).values())
        chosen = self._of_level_9(cards, self._legal(cards))
        return fmean(self._reveal(cards, attempt, seat, lead, after_pass) for attempt in chosen)

    def attempts(self, cards, lead, after_pass):
        """The value of naming each set of cards, for someone who cannot tell new ones apart."""
        alike, outcomes = defaultdict(list), {}
        for attempt in self._legal(cards):
            if (faces := tuple(cards[at] for at in attempt)) not in outcomes:
                outcomes[faces] = self._reveal(cards, attempt, 0, lead, after_pass)
            known = frozenset(at for at in attempt if cards[at].known)
            alike[known].append((attempt, outcomes[faces]))
        means = {known: fmean(value for _, value in each) for known, each in alike.items()}
        return {attempt: means[known] for known, each in alike.items() for attempt, _ in each}

    def _legal(self, cards):
        lying = [at for at, card in enumerate(cards) if not (card.key is None and card.known)]
        return [
            attempt
            for attempt in combinations(lying, self.size)
            if not self.sided or cards[attempt[0]].side != cards[attempt[1]].side
        ]

    def _reveal(self, cards, attempt, seat, lead, after_pass):
        showed = not all(cards[at].known for at in attempt)
        cards = tuple(c._replace(known=c.known or at in attempt) for at, c in enumerate(cards))
        return self._turn(cards, attempt, showed, seat, lead, after_pass)

    def _of_level_9(self, cards, attempts):
        def new(attempt):
            return sum(not cards[at].known for at in attempt)

        groups = [a for a in attempts if not new(a) and len({cards[at].key for at in a}) == 1]
        return groups or [a for a in attempts if new(a) == max(map(new, attempts))]
