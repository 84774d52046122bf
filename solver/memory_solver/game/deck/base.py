"""The cards on the table: what lies where, as far as that is known."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property
from typing import Self

from memory_solver.errors import SetupError
from memory_solver.game.cards import Card, CardReader, Match
from memory_solver.game.rules import Rules
from memory_solver.game.setup import MakeUp, SetUp


class Deck(ABC):
    """A `DealtDeck` knows every face. A `HiddenDeck` learns them as they are turned."""

    groups_dealt: int
    groups_left: int
    """A group is the cards of one match: a pair, in the classic game."""
    dealt: MakeUp
    duds: tuple[int, int] = (0, 0)
    """How many lie on each side."""
    dud_keys = 0

    def __init__(self, cells: int, rules: Rules) -> None:
        self.rules = rules
        self.reader = CardReader(rules.match, jokers=rules.jokers, duds=rules.duds)
        self.cells = cells
        self.cards: dict[int, Card] = {}
        """The known faces, taken or not."""
        self.on_table = set(range(cells))
        self.taken: set[int] = set()
        self._copies: dict[str, int] = {}
        """How often each playing card is among the known faces."""
        self._make_up: MakeUp | None = None
        of_a_rank = rules.packs * (4 if rules.match is Match.RANK else 2)
        self.cards_per_key = rules.group_size if rules.match is Match.IDENTICAL else of_a_rank

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, (dict, set)) else value)
        return twin

    @cached_property
    def rules_in_force(self) -> frozenset[str]:
        """The names of those that differ from the classic game's. A dud must be on the board."""
        rules = self.rules
        plain = {"duds": self.dud_keys or (), "sides": rules.sides is not None or None}
        values, defaults = vars(rules) | plain, type(rules)
        return frozenset([name for name in values if values[name] != getattr(defaults, name)])

    @cached_property
    def set_up(self) -> SetUp:
        """As it was dealt."""
        rules = self.rules
        return SetUp(
            self.dealt,
            self.duds,
            self.dud_keys,
            rules.group_size,
            turn_all=rules.turns_all and rules.group_size > 2,
            sides=rules.sides is not None,
            extra_turn=bool(rules.extra_turn),
            together=bool(rules.together),
        )

    def side(self, position: int) -> int:
        return 0 if self.rules.sides is None else int(self.rules.sides[position] or 0)

    def was_dealt(self, position: int) -> bool:
        return position in self.on_table or position in self.taken

    def why_impossible(self, position: int, card: Card) -> str | None:
        """Why this face cannot lie here, given the other known faces. None if it can."""
        if self._adds_nothing(position, card):
            return None
        if card.suit and (cause := self._why_no_copy(card)):
            return cause
        return None if position in self.cards else self._why_no_room(position, card)

    def learn(self, position: int, card: Card) -> Card:
        """Records a face that is possible here, and returns all that is known of the card."""
        if not self._adds_nothing(position, card):
            self.cards[position] = card
            self._copies[card.face] = self._copies.get(card.face, 0) + 1
        return self.cards[position]

    def take(self, positions: Collection[int]) -> None:
        self.on_table.difference_update(positions)
        self.taken.update(positions)
        self._make_up = None
        self.groups_left -= len(positions) // self.rules.group_size

    @abstractmethod
    def cards_left(self, key: str) -> int:
        """How many cards of this key are on the table, provided that the make-up is known."""

    def make_up(self) -> MakeUp | None:
        """None if it depends on taken cards whose faces were not given."""
        if self._make_up is None and (left := self._cards_left_of_each_key()) is not None:
            self._make_up = tuple([(cards, left.count(cards)) for cards in sorted({*left} - {0})])
        return self._make_up

    @abstractmethod
    def _cards_left_of_each_key(self) -> list[int] | None: ...

    @abstractmethod
    def _why_no_room(self, position: int, card: Card) -> str | None:
        """Why the deck cannot hold one more card of this key."""

    def _why_no_copy(self, card: Card) -> str | None:
        """Why the deck cannot hold one more of this very playing card."""
        if self._copies.get(card.face, 0) >= self.rules.packs:
            return f"one {card.face} too many for packs = {self.rules.packs}"
        return None

    def _adds_nothing(self, position: int, card: Card) -> bool:
        """A card that was known by its rank alone can still gain its suit."""
        known = self.cards.get(position)
        return known is not None and bool(known.suit or not card.suit)

    def _check_sides(self) -> None:
        sides = self.rules.sides
        if sides is None:
            return
        if len(sides) != self.cells:
            message = f"there are {len(sides)} for {self.cells} positions; give one for each"
            raise SetupError("sides", message)
        for position in sorted(self.on_table):
            if sides[position] not in (0, 1):
                raise SetupError(f"sides[{position}]", "a card lies here; give its side, 0 or 1")
