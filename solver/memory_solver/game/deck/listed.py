"""A hidden deck whose cards were listed, in any order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory_solver.errors import SetupError
from memory_solver.game.cards import Card, Face
from memory_solver.game.deck.dealt import DealtDeck
from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.rules import Rules


class ListedDeck(HiddenDeck):
    def __init__(self, faces: Sequence[Face], rules: Rules) -> None:
        super().__init__(len(faces), rules)
        self._faces = faces
        try:
            # It can be cleared exactly if a board of these cards can.
            cards = DealtDeck(faces, replace(rules, sides=None)).cards
        except SetupError as error:
            raise SetupError(error.field.replace("board", "deck"), error.message) from None
        for index in range(len(faces)):
            if index not in cards:
                cure = "leave it out, and number the positions without gaps"
                raise SetupError(f"deck[{index}]", f"an empty cell is no card; {cure}")
        self._listed_keys = Counter(card.key for card in cards.values() if not card.dud)
        self._listed_faces = Counter(card.face for card in cards.values())
        self._lay_out(Counter(card.key for card in cards.values() if card.dud))

    def fresh(self) -> "ListedDeck":
        return ListedDeck(self._faces, self.rules)

    def _possible_cards(self) -> Iterable[Card]:
        return map(self.reader.read, self._faces)

    def _cards_of(self, key: str) -> int:
        return self._listed_keys[key]

    def _cards_left_of_each_key(self) -> list[int] | None:
        if len(self._listed_keys) == self.groups_dealt:
            return [self.rules.group_size] * self.groups_left
        return (
            list(map(self.cards_left, self._listed_keys)) if self._knows_the_taken_keys() else None
        )

    def _too_many(self, key: str) -> str:
        return f"the deck lists {self._cards_of(key) or 'none'}"

    def _why_no_copy(self, card: Card) -> str | None:
        # A card that was listed by its rank alone may have any suit.
        listed = self._listed_faces[card.face] + self._listed_faces[card.key]
        if self._copies.get(card.face, 0) >= listed:
            return f"one {card.face} too many: the deck lists {listed or 'none'}"
        return super()._why_no_copy(card)
