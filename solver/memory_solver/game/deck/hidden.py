"""A deck whose deal was not given. It works out what an unturned card can still be."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable

from memory_solver.errors import SetupError, quoted
from memory_solver.game.cards import Card
from memory_solver.game.deck.base import Deck


class HiddenDeck(Deck):
    @abstractmethod
    def fresh(self) -> "HiddenDeck":
        """The same cards, with none known or taken."""

    @abstractmethod
    def _cards_of(self, key: str) -> int:
        """How many were dealt."""

    @abstractmethod
    def _too_many(self, key: str) -> str:
        """Why there is no further card of this key."""

    @abstractmethod
    def _possible_cards(self) -> Iterable[Card]:
        """Among these are all that may lie here."""

    def guess_the_rest(self) -> set[int]:
        """Gives the unknown lying cards any faces that fit. Returns their positions."""
        unknown = self.on_table - self.cards.keys()
        by_side = [sorted(at for at in unknown if self.side(at) == side) for side in (0, 1)]
        for card in [*self._possible_cards()]:
            for positions in by_side:
                while positions and not self.why_impossible(positions[-1], card):
                    self.learn(positions.pop(), card)
        return unknown

    def _why_no_new_key(self, key: str) -> str | None:
        return None

    def _lay_out(self, duds: Counter[str]) -> None:
        self.groups_dealt = self.groups_left = (self.cells - duds.total()) // self.rules.group_size
        self._unseen_duds = duds
        self._check_sides()
        self._known_keys: set[str] = set()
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

    def _knows_the_taken_keys(self) -> bool:
        return self._proven_groups[True] >= self.groups_dealt - self.groups_left

    def _why_no_room(self, position: int, card: Card) -> str | None:
        taken, side, key = position in self.taken, self.side(position), card.key
        if card.dud:
            if taken or not (self._unseen_duds[key] and self._room_for_duds[side]):
                return f"one dud {quoted(card.face)} too many; list each dud card, in deck or duds"
            return None

        groups_here = self._groups(key, taken, side)
        groups = groups_here + self._groups(key, not taken)
        if groups * self.rules.group_size > self._cards_of(key):
            if self.rules.sides is not None and self._known[key, taken, side]:
                return f"one {quoted(key)} too many on side {side}"
            return f"one {quoted(key)} too many: {self._too_many(key)}"
        if key not in self._known_keys and (cause := self._why_no_new_key(key)):
            return cause
        room = self.groups_dealt - self.groups_left if taken else self.groups_left
        if self._proven_groups[taken] >= room and groups_here > self._groups(key, taken):
            if taken:
                return f"{quoted(card.face)} has no partner among the taken cards"
            return f"{quoted(card.face)} can have no partner among the cards left"
        return None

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

    def _check_sides(self) -> None:
        super()._check_sides()
        self._room_for_duds = {0: self._unseen_duds.total()}
        if self.rules.sides is not None:
            cards = Counter(map(self.side, range(self.cells)))
            self._room_for_duds = {side: cards[side] - self.groups_dealt for side in (0, 1)}
            if min(self._room_for_duds.values()) < 0:
                cause = f"side 0 has {cards[0]} cards and side 1 has {cards[1]}"
                raise SetupError("sides", f"{cause}; each pair needs one card on either side")
