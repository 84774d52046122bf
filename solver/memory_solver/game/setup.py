"""A board and its rules, without the faces or their order: all that many games have in common."""

from typing import NamedTuple

from memory_solver.game.rules import Rules

MakeUp = tuple[tuple[int, int], ...]
"""For each number of cards that some key has, smallest first: that number, and how many keys."""


class LaidCard(NamedTuple):
    key: int
    side: int
    dud: bool


class SetUp(NamedTuple):
    make_up: MakeUp
    """Without duds."""
    duds: tuple[int, int] = (0, 0)
    """On each side."""
    dud_keys: int = 0
    group_size: int = 2
    turn_all: bool = False
    sides: bool = False
    extra_turn: bool = True
    together: bool = False
    preview: bool = False

    @classmethod
    def of_pairs(cls, pairs: int) -> "SetUp":
        return cls(((2, pairs),))

    @property
    def groups(self) -> int:
        return (self.cards - sum(self.duds)) // self.group_size

    @property
    def cards(self) -> int:
        return sum(cards * keys for cards, keys in self.make_up) + sum(self.duds)

    @property
    def keys(self) -> int:
        """Those of duds included."""
        return sum(keys for _, keys in self.make_up) + self.dud_keys

    def laid_out(self) -> list[LaidCard]:
        """Every card, with those of one key together and side 0 first."""
        sizes = [cards for cards, keys in self.make_up for _ in range(keys)]
        laid = [
            LaidCard(key, 2 * card // cards if self.sides else 0, dud=False)
            for key, cards in enumerate(sizes)
            for card in range(cards)
        ]
        sides = enumerate([0] * self.duds[0] + [1] * self.duds[1])
        return laid + sorted(
            LaidCard(len(sizes) + i % self.dud_keys, side, True) for i, side in sides
        )

    def rules(self, cards: list[LaidCard], players: int) -> Rules:
        """For a board that has these cards' keys as its faces."""
        return Rules(
            players=players,
            extra_turn=self.extra_turn,
            group_size=self.group_size,
            turn_all=self.turn_all or None,
            together=self.together,
            sides=[card.side for card in cards] if self.sides else None,
            duds=sorted({card.key for card in cards if card.dud}),
        )
