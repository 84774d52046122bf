"""Reads a card's face, however people and card APIs write it."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from memory_solver.errors import SetupError, quoted


class Match(StrEnum):
    """What makes two cards a pair."""

    IDENTICAL = "identical"
    RANK = "rank"
    RANK_COLOR = "rank_color"


class Card(NamedTuple):
    face: str
    """The card in its standard spelling."""
    key: str
    """What decides a match."""
    suit: str = ""

    def could_be(self, other: "Card") -> bool:
        """Whether both may name the same card: a rank alone agrees with any suit."""
        return self.face == other.face or (self.key == other.key and not (self.suit and other.suit))


_RANKS = {
    "A": "a ace",
    "2": "2 two deuce",
    "3": "3 three",
    "4": "4 four",
    "5": "5 five",
    "6": "6 six",
    "7": "7 seven",
    "8": "8 eight",
    "9": "9 nine",
    "10": "10 t 0 ten",
    "J": "j jack",
    "Q": "q queen",
    "K": "k king",
}
# In the order of Unicode's playing-card block.
_SUITS = {
    "S": "s spade spades ♠ ♤",
    "H": "h heart hearts ♥ ♡ ❤",
    "D": "d diamond diamonds ♦ ♢",
    "C": "c club clubs ♣ ♧",
}
_JOKERS = ("joker", "\U0001f0bf", "\U0001f0cf", "\U0001f0df")
_FILLER = re.compile(r"[\s\ufe0e\ufe0f]|(?<=\S)[_-](?=\S)")


def _spellings() -> dict[str, tuple[str, str]]:
    table = {}
    for number, (rank, rank_words) in enumerate(_RANKS.items(), start=1):
        # Unicode puts a knight between the jack and the queen.
        glyph = 0x1F0A0 + number + (number > 11)
        for row, suit in enumerate(_SUITS):
            table[chr(glyph + 16 * row)] = (rank, suit)
        for r in rank_words.split():
            table[r] = (rank, "")
            for suit, suit_words in _SUITS.items():
                for s in suit_words.split():
                    table[r + s] = table[s + r] = table[f"{r}of{s}"] = (rank, suit)
            if len(r) > 2:
                del table[f"{r}s"]  # "kings" is a plural, not the king of spades
    return table


_SPELLINGS = _spellings()


@lru_cache(maxsize=1024)
def playing_card(text: str) -> tuple[str, str] | None:
    """The rank and the suit ("" if none is given), or None if this is no playing card."""
    return _SPELLINGS.get(_FILLER.sub("", text.lower()))


def keys_in_pack(match: Match) -> int:
    return len(_RANKS) * (2 if match is Match.RANK_COLOR else 1)


def cards_per_key(match: Match, packs: int) -> int:
    if match is Match.IDENTICAL:
        return 2
    return packs * (4 if match is Match.RANK else 2)


def is_blank(text: str | int | None, match: Match) -> bool:
    if match is not Match.IDENTICAL and isinstance(text, str):
        return not text.strip()
    return text is None or text == ""


def read_card(written: str | int, match: Match, field: str) -> Card:
    text = str(written)
    if match is Match.IDENTICAL:
        if not text:
            raise SetupError(field, "a card's face cannot be empty; give its key")
        face = unicodedata.normalize("NFC", text)
        return Card(face, face)

    found = playing_card(text)
    if found is None:
        if any(joker in text.lower() for joker in _JOKERS):
            raise SetupError(field, "a joker has no partner; take the jokers out of the deck")
        raise SetupError(
            field,
            f"{quoted(text)} is not a playing card; write it like 9H, 10S or queen of clubs, "
            'or use "match": "identical" for pictures',
        )
    rank, suit = found
    if match is Match.RANK:
        return Card(rank + suit, rank, suit)
    if not suit:
        raise SetupError(field, f"{quoted(text)} has no suit, so no colour; write it like {rank}H")
    return Card(rank + suit, f"{'red' if suit in 'HD' else 'black'} {rank}", suit)
