"""A board and its rules, without the faces or their order: all that many games have in common."""

import re
from typing import NamedTuple

from memory_solver.errors import InputError
from memory_solver.game.deck import MakeUp
from memory_solver.game.document import Game
from memory_solver.game.replay import Replay
from memory_solver.game.rules import Rules


class LaidCard(NamedTuple):
    key: int
    side: int
    dud: bool


class SetUp(NamedTuple):
    make_up: MakeUp
    duds: tuple[int, int] = (0, 0)
    """On each side."""
    dud_keys: int = 0
    group_size: int = 2
    turn_all: bool = False
    sides: bool = False
    extra_turn: bool = True
    preview: bool = False

    @classmethod
    def of(cls, game: Game, *, preview: bool) -> "SetUp":
        if game.start is not None or len(game.flips) or len(game.turn):
            field = "start" if game.start is not None else "flips" if len(game.flips) else "turn"
            raise InputError(field, "these games begin at a fresh table; leave this out")
        deck = Replay(game, timed=False).state.deck
        rules = deck.rules
        return cls(
            deck.dealt,
            deck.duds,
            deck.dud_keys,
            rules.group_size,
            turn_all=bool(rules.turn_all) and rules.group_size > 2,
            sides=rules.sides is not None,
            extra_turn=bool(rules.extra_turn),
            preview=bool(preview or game.preview),
        )

    @classmethod
    def of_pairs(cls, pairs: int) -> "SetUp":
        return cls(((2, pairs),))

    @classmethod
    def named(cls, name: str) -> "SetUp":
        *make_up, first_duds, second_duds, dud_keys, group_size = map(int, re.findall(r"\d+", name))
        return cls(
            tuple(zip(make_up[1::2], make_up[::2], strict=True)),
            (first_duds, second_duds),
            dud_keys,
            group_size,
            *(switch in name for switch in _SWITCHES),
        )

    @property
    def name(self) -> str:
        make_up = "+".join(f"{keys}x{cards}" for cards, keys in self.make_up)
        duds = f"duds{self.duds[0]}+{self.duds[1]}of{self.dud_keys}"
        switches = [switch for switch in _SWITCHES if getattr(self, switch)]
        return "-".join([make_up, duds, f"by{self.group_size}", *switches])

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
        """Every card, with those of one key together."""
        sizes = [cards for cards, keys in self.make_up for _ in range(keys)]
        laid = [
            LaidCard(key, card % 2 * self.sides, dud=False)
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
            turn_all=self.turn_all,
            sides=[card.side for card in cards] if self.sides else None,
            duds=sorted({card.key for card in cards if card.dud}),
        )


_SWITCHES = "turn_all", "sides", "extra_turn", "preview"
