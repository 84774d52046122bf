"""A card's face, and the key that decides what it matches."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from memory_solver.errors import SetupError, quoted
from memory_solver.game.spellings import is_joker, playing_card

Face = str | int
"""A card as a caller writes it."""

_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


class Match(StrEnum):
    """What makes cards match."""

    IDENTICAL = "identical"
    RANK = "rank"
    RANK_COLOR = "rank_color"


@dataclass(frozen=True, slots=True)
class Card:
    face: str
    """A playing card in its standard spelling, or a picture as it was written."""
    key: str
    """What decides a match."""
    suit: str = ""
    dud: bool = False

    def could_be(self, other: "Card") -> bool:
        """Whether both may name the same card: a rank alone agrees with any suit."""
        return self.face == other.face or (self.key == other.key and not (self.suit and other.suit))


JOKER = Card("joker", "joker")
NO_WILD_CARDS = "wild cards are not supported"


class CardReader:
    def __init__(self, match: Match, *, jokers: bool, duds: Iterable[Face]) -> None:
        self._jokers = jokers
        self._pictures = match is Match.IDENTICAL
        self._plain_read = _picture if self._pictures else _PLAYING_CARDS[match]
        self.duds = [self._dud(str(face), f"duds[{index}]") for index, face in enumerate(duds)]
        self._dud_keys = {dud.key for dud in self.duds}

    def is_blank(self, written: Face | None) -> bool:
        if self._pictures or not isinstance(written, str):
            return written is None or written == ""
        return not written.strip()

    def read(self, written: Face, field: str = "card") -> Card:
        text = str(written)
        if self._dud_keys and (dud := self._dud(text, field)).key in self._dud_keys:
            return dud
        if self._jokers and is_joker(text):
            return JOKER
        return self._plain_read(text) or self._refuse(text, field)

    def read_all(self, board: Iterable[Face | None]) -> list[Card | None]:
        """None where a cell is empty, or its card needs a closer look from `read`."""
        if self._dud_keys or self._jokers:
            return [None for _ in board]
        read = self._plain_read
        return [None if written is None else read(str(written)) for written in board]

    def _dud(self, text: str, field: str) -> Card:
        """This face as a dud. Among playing cards a dud may be one of them, or any picture."""
        picture = _picture(text) or self._refuse(text, field)
        if self._pictures:
            return replace(picture, dud=True)
        card = JOKER if is_joker(text) else _PLAYING_CARDS[Match.RANK](text)
        face, name = (card.face, card.face) if card else (picture.face, picture.key)
        return Card(face, f"dud {name}", dud=True)

    def _refuse(self, text: str, field: str) -> Card:
        if not text:
            raise SetupError(field, "a card's face cannot be empty; give its key")
        if is_joker(text):
            cure = 'if jokers pair with each other, add "jokers": true'
            cure += "; if it matches nothing, list it in duds"
            raise SetupError(field, f"a joker has no rank, and {NO_WILD_CARDS}; {cure}")
        if found := playing_card(text):
            message = f"{quoted(text)} has no suit, so no colour; write it like {found[0]}H"
            raise SetupError(field, message)
        raise SetupError(
            field,
            f"{quoted(text)} is not a playing card; write it like 9H, 10S or queen of clubs; "
            f"if it matches nothing, list it in duds ({NO_WILD_CARDS}); "
            'for pictures, use "match": "identical"',
        )


@lru_cache(maxsize=4096)
def _picture(text: str) -> Card | None:
    face = unicodedata.normalize("NFC", text)
    key = unicodedata.normalize("NFC", _VARIATION_SELECTORS.sub("", face)).strip()
    return Card(face, key or face) if face else None


@lru_cache(maxsize=1024)
def _by_rank(text: str) -> Card | None:
    rank, suit = playing_card(text) or ("", "")
    return Card(rank + suit, rank, suit) if rank else None


@lru_cache(maxsize=1024)
def _by_rank_and_color(text: str) -> Card | None:
    card = _by_rank(text)
    if card is None or not card.suit:
        return None
    return replace(card, key=f"{'red' if card.suit in 'HD' else 'black'} {card.key}")


_PLAYING_CARDS = {Match.RANK: _by_rank, Match.RANK_COLOR: _by_rank_and_color}
