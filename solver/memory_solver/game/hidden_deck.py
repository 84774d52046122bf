"""A deck of which only the size was given. It works out what an unturned card can still be."""

from collections import Counter
from collections.abc import Collection

from memory_solver.errors import SetupError, quoted
from memory_solver.game.cards import JOKER, Card, CardReader, Match
from memory_solver.game.deck import Deck
from memory_solver.game.rules import Rules
from memory_solver.game.spellings import RANKS, playing_card


class HiddenDeck(Deck):
    def __init__(self, size: int, rules: Rules) -> None:
        super().__init__(size, rules)
        cards = size - len(rules.duds)
        self.groups_dealt = self.groups_left = cards // rules.group_size
        # Two jokers a pack are half a rank, so the size shows whether they were dealt.
        self._jokers_apart = rules.jokers and rules.match is Match.RANK
        self._jokers = 2 * rules.packs if self._jokers_apart and cards % self.cards_per_key else 0
        self._keys = (cards - self._jokers) // self.cards_per_key
        self._broken_keys = _keys_of_duds(rules)
        self._check_size(cards)
        self._check_sides()

        self._known_keys: set[str] = set()
        self._unseen_duds = Counter(dud.key for dud in self.reader.duds)
        self._known: Counter[tuple[str, bool, int]] = Counter()
        """The known cards by key, by whether they are taken, and by side."""
        self._proven_groups: Counter[bool] = Counter()
        """The least number of groups that those cards belong to, by whether they are taken."""
        self.dealt = self.make_up() or ()
        self.duds = self._room_for_duds[0], self._room_for_duds.get(1, 0)
        self.dud_keys = len(self._unseen_duds)

    def learn(self, position: int, card: Card) -> Card:
        if position not in self.cards and card.dud:
            self._unseen_duds[card.key] -= 1
            self._room_for_duds[self.side(position)] -= 1
        elif position not in self.cards:
            self._known_keys.add(card.key)
            self._count(position, card.key, position in self.taken, 1)
        return super().learn(position, card)

    def take(self, positions: Collection[int]) -> None:
        super().take(positions)
        for position in positions:
            if card := self.cards.get(position):
                self._count(position, card.key, False, -1)
                self._count(position, card.key, True, 1)

    def cards_left(self, key: str) -> int:
        return self._cards_of(key) - self.rules.group_size * self._groups(key, True)

    def _cards_left_of_each_key(self) -> list[int] | None:
        if self.cards_per_key == self.rules.group_size:
            return [self.cards_per_key] * self.groups_left
        if self._proven_groups[True] < self.groups_dealt - self.groups_left:
            return None
        keys = self._known_keys | {JOKER.key} if self._jokers else self._known_keys
        unseen = [self.cards_per_key] * (self._keys - self._ordinary_keys_known())
        return [*map(self.cards_left, keys), *unseen]

    def _why_no_room(self, position: int, card: Card) -> str | None:
        taken, side, key = position in self.taken, self.side(position), card.key
        if card.dud:
            if taken or not (self._unseen_duds[key] and self._room_for_duds[side]):
                return f"one dud {quoted(card.face)} too many; duds lists one for each dud card"
            return None

        groups_here = self._groups(key, taken, side)
        groups = groups_here + self._groups(key, not taken)
        if groups * self.rules.group_size > self._cards_of(key):
            if self.rules.sides is not None and self._known[key, taken, side]:
                return f"one {quoted(key)} too many on side {side}"
            return f"one {quoted(key)} too many: the deck holds {self._cards_of(key)} of each key"
        is_new = key not in self._known_keys and not (self._jokers_apart and card is JOKER)
        if is_new and self._ordinary_keys_known() >= self._keys:
            cause = (
                f"one key too many: {self.cells} cards have {self._keys}, and all have been seen"
            )
            keys = {*self._known_keys, key}
            alike = len({each.casefold() for each in keys}) < len(keys)
            return f"{cause}; letter case counts, so write a key one way" if alike else cause
        room = self.groups_dealt - self.groups_left if taken else self.groups_left
        if self._proven_groups[taken] >= room and groups_here > self._groups(key, taken):
            if taken:
                return f"{quoted(card.face)} has no partner among the taken cards"
            return f"{quoted(card.face)} can have no partner among the cards left"
        return None

    def _cards_of(self, key: str) -> int:
        if self._jokers_apart and key == JOKER.key:
            return self._jokers
        return 0 if key in self._broken_keys else self.cards_per_key

    def _ordinary_keys_known(self) -> int:
        return len(self._known_keys) - (self._jokers_apart and JOKER.key in self._known_keys)

    def _groups(self, key: str, taken: bool, one_more_on_side: int | None = None) -> int:
        """Cards come and go in whole groups, so one known card proves the rest of its group."""
        first = self._known.get((key, taken, 0), 0) + (one_more_on_side == 0)
        if self.rules.sides is None:
            return -(-first // self.rules.group_size)
        return max(first, self._known.get((key, taken, 1), 0) + (one_more_on_side == 1))

    def _count(self, position: int, key: str, taken: bool, change: int) -> None:
        before = self._groups(key, taken)
        self._known[key, taken, self.side(position)] += change
        self._proven_groups[taken] += self._groups(key, taken) - before

    def _check_size(self, cards: int) -> None:
        rules, per_key = self.rules, self.cards_per_key
        if per_key % rules.group_size or self._jokers % rules.group_size:
            odd = f"{self._jokers} jokers" if self._jokers else f"{per_key} cards of a key"
            cure = "change group_size or packs, or give the deal as board"
            raise SetupError(
                "group_size", f"{odd} do not form groups of {rules.group_size}; {cure}"
            )
        if cards < max(1, self._jokers) or (cards - self._jokers) % per_key:
            besides = f" besides {len(rules.duds)} dud(s)" if rules.duds else ""
            other = "count two jokers a pack" if rules.jokers else 'add "jokers": true'
            other = "set group_size" if rules.match is Match.IDENTICAL else other
            raise SetupError(
                "size",
                f"{cards} cards{besides} cannot be dealt with {per_key} of each key; "
                f"give a positive multiple of {per_key}, list odd cards in duds, {other}, "
                "or give the deal as board",
            )
        keys = len(RANKS) if rules.match is Match.RANK else 2 * len(RANKS) + rules.jokers
        most = keys - len(self._broken_keys)
        if rules.match is not Match.IDENTICAL and self._keys > most:
            held = most * per_key + 2 * rules.packs * self._jokers_apart
            cause = f"packs = {rules.packs} holds only {held} cards"
            jokers = "" if rules.jokers else ', or add "jokers": true'
            raise SetupError("size", f"{cause}; lower size or raise packs{jokers}")

    def _check_sides(self) -> None:
        super()._check_sides()
        self._room_for_duds = {0: len(self.rules.duds)}
        if self.rules.sides is not None:
            cards = Counter(map(self.side, range(self.cells)))
            self._room_for_duds = {side: cards[side] - self.groups_dealt for side in (0, 1)}
            if min(self._room_for_duds.values()) < 0:
                cause = f"side 0 has {cards[0]} cards and side 1 has {cards[1]}"
                raise SetupError("sides", f"{cause}; each pair needs one card on either side")


def _keys_of_duds(rules: Rules) -> set[str]:
    """If the queen of spades is a dud, the other queens cannot all be matched."""
    if rules.match is Match.IDENTICAL or not rules.duds:
        return set()
    reader = CardReader(rules.match, jokers=False, duds=())
    suited = (dud for dud in rules.duds if (found := playing_card(str(dud))) and found[1])
    return {reader.read(dud).key for dud in suited}
