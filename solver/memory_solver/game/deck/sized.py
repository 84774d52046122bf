"""A hidden deck of which only the size was given. Its keys all have as many cards."""

from collections import Counter
from collections.abc import Iterable

from memory_solver.errors import SetupError
from memory_solver.game.cards import JOKER, NO_WILD_CARDS, Card, CardReader, Match
from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.rules import Rules
from memory_solver.game.spellings import RANKS, playing_card

LIST_THE_CARDS = "list the cards as deck"


class SizedDeck(HiddenDeck):
    def __init__(self, size: int, rules: Rules) -> None:
        super().__init__(size, rules)
        cards = size - len(rules.duds)
        # Two jokers a pack are half a rank, so the size shows whether they were dealt.
        self._jokers_apart = rules.jokers and rules.match is Match.RANK
        self._jokers = 2 * rules.packs if self._jokers_apart and cards % self.cards_per_key else 0
        self._keys = (cards - self._jokers) // self.cards_per_key
        self._broken_keys = _keys_of_duds(rules)
        self._check_size(cards)
        self._lay_out(Counter(dud.key for dud in self.reader.duds))

    def fresh(self) -> "SizedDeck":
        return SizedDeck(self.cells, self.rules)

    def _possible_cards(self) -> Iterable[Card]:
        faces = [rank + suit for rank in RANKS for suit in "CDHS"] + ["joker"] * self.rules.jokers
        if self.rules.match is Match.IDENTICAL:
            faces = [f"picture {number}" for number in range(self.cells)]
        return *self.cards.values(), *self.reader.duds, *map(self.reader.read, faces)

    def _cards_of(self, key: str) -> int:
        if self._jokers_apart and key == JOKER.key:
            return self._jokers
        return 0 if key in self._broken_keys else self.cards_per_key

    def _cards_left_of_each_key(self) -> list[int] | None:
        if self.cards_per_key == self.rules.group_size:
            return [self.cards_per_key] * self.groups_left
        if not self._knows_the_taken_keys():
            return None
        keys = self._known_keys | {JOKER.key} if self._jokers else self._known_keys
        unseen = [self.cards_per_key] * (self._keys - self._ordinary_keys_known())
        return [*map(self.cards_left, keys), *unseen]

    def _too_many(self, key: str) -> str:
        return (
            f"the deck holds {self._cards_of(key)} of each key; if yours differs, {LIST_THE_CARDS}"
        )

    def _why_no_new_key(self, key: str) -> str | None:
        if self._ordinary_keys_known() < self._keys or (self._jokers_apart and key == JOKER.key):
            return None
        cause = f"one key too many: {self.cells} cards have {self._keys}, and all have been seen"
        keys = {*self._known_keys, key}
        alike = len({each.casefold() for each in keys}) < len(keys)
        return f"{cause}; letter case counts, so write a key one way" if alike else cause

    def _ordinary_keys_known(self) -> int:
        return len(self._known_keys) - (self._jokers_apart and JOKER.key in self._known_keys)

    def _check_size(self, cards: int) -> None:
        rules, per_key = self.rules, self.cards_per_key
        pictures = rules.match is Match.IDENTICAL
        if pictures and rules.packs > 1:
            cause = "they count copies of playing cards, and these are pictures"
            raise SetupError("packs", f"{cause}; leave packs out, and {LIST_THE_CARDS}")
        if per_key % rules.group_size or self._jokers % rules.group_size:
            odd = f"{self._jokers} jokers" if self._jokers else f"{per_key} cards of a key"
            cause = f"{odd} do not form groups of {rules.group_size}"
            raise SetupError(
                "group_size", f"{cause}; if these are not whole packs, {LIST_THE_CARDS}"
            )
        if cards < max(1, self._jokers) or (cards - self._jokers) % per_key:
            besides = f" besides {len(rules.duds)} dud(s)" if rules.duds else ""
            other = 'if two jokers a pack pair with each other, add "jokers": true'
            other = "count two jokers a pack" if rules.jokers else other
            other = "if more cards make a match, set group_size" if pictures else other
            raise SetupError(
                "size",
                f"{cards} cards{besides} cannot be dealt with {per_key} of each key; {other}; "
                f"if a card matches nothing, list it in duds ({NO_WILD_CARDS}); "
                f"or else {LIST_THE_CARDS}",
            )
        keys = len(RANKS) if rules.match is Match.RANK else 2 * len(RANKS) + rules.jokers
        most = keys - len(self._broken_keys)
        if not pictures and self._keys > most:
            held = most * per_key + 2 * rules.packs * self._jokers_apart
            cause = f"packs = {rules.packs} holds only {held} cards"
            jokers = "" if rules.jokers else '; if jokers pair with each other, add "jokers": true'
            raise SetupError("size", f"{cause}; if you play with more, raise packs{jokers}")


def _keys_of_duds(rules: Rules) -> set[str]:
    """If the queen of spades is a dud, the other queens cannot all be matched."""
    if rules.match is Match.IDENTICAL or not rules.duds:
        return set()
    reader = CardReader(rules.match, jokers=False, duds=())
    suited = (dud for dud in rules.duds if (found := playing_card(str(dud))) and found[1])
    return {reader.read(dud).key for dud in suited}
