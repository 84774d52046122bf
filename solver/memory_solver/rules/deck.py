"""The cards on the table: what lies where, and what an unturned card can still be."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memory_solver.errors import SetupError, choice, quoted
from memory_solver.rules.cards import (
    Card,
    Match,
    cards_per_key,
    is_blank,
    keys_in_pack,
    playing_card,
    read_card,
)
from memory_solver.rules.game import Game

RANK_HINT = 'these look like playing cards: to pair them by rank, add "match": "rank"'


def _in_pairs(cards: int) -> int:
    """Cards come and go in pairs, so an odd count proves that there is one more."""
    return cards + cards % 2


class Deck:
    """Holds the faces that are known, all of them if the deal was given, and counts them by key."""

    def __init__(self, game: Game) -> None:
        if (game.board is None) == (game.size is None):
            cause = "neither is given" if game.board is None else "both are given"
            raise SetupError("board", f"{cause}; give the deal as board, or only its size")
        if game.packs < 1:
            raise SetupError("packs", f"{game.packs} packs hold no cards; give 1 or more")
        self.match = choice(Match, game.match or Match.IDENTICAL, "match")
        self.dealt = game.board is not None
        self.cards: dict[int, Card] = {}
        self.taken: set[int] = set()
        self.blanks: set[int] = set()
        self._packs = game.packs
        self._per_key = cards_per_key(self.match, game.packs)
        self._copies: Counter[str] = Counter()
        self._lying: Counter[str] = Counter()
        self._gone: Counter[str] = Counter()
        # The least number of cards that the known faces prove to be on the table, and off it.
        self._proven_lying = self._proven_gone = 0

        if game.board is not None:
            self.cells = len(game.board)
            self._deal(game.board)
        else:
            self.cells = game.size or 0
            self._check_size()
        self.pairs_left = (self.cells - len(self.blanks)) // 2

    def holds_card(self, position: int) -> bool:
        """Whether a card was dealt here, taken since or not."""
        return 0 <= position < self.cells and position not in self.blanks

    def cards_left(self, key: str) -> int:
        """How many cards of this key are on the table, provided that the make-up is known."""
        return self._lying[key] if self.dealt else self._per_key - _in_pairs(self._gone[key])

    def make_up(self) -> Counter[int] | None:
        """How many keys have two cards on the table, how many four, and so on.

        None if that depends on taken cards whose faces were not given.
        """
        if self.dealt:
            return Counter(filter(None, self._lying.values()))
        if self._per_key == 2:
            return Counter({2: self.pairs_left})
        if self._proven_gone < len(self.taken):
            return None
        unseen = [self._per_key] * (self.cells // self._per_key - len(self._lying))
        return Counter(filter(None, [*map(self.cards_left, self._lying), *unseen]))

    def read(self, written: str | int, field: str) -> Card:
        return read_card(written, self.match, field)

    def objection(self, position: int, card: Card) -> str | None:
        """Why this face cannot lie here, given the other known faces. None if it can."""
        known = self.cards.get(position)
        if known is not None and (known.suit or not card.suit):
            return None
        if card.suit and self._copies[card.face] >= self._packs:
            return f"one {card.face} too many for packs = {self._packs}"
        if known is not None or (self.dealt and self.match is Match.IDENTICAL):
            return None

        is_taken = position in self.taken
        lying = self._lying[card.key] + (not is_taken)
        gone = self._gone[card.key] + is_taken
        if _in_pairs(lying) + _in_pairs(gone) > self._per_key:
            return f"one {quoted(card.key)} too many: the deck holds {self._per_key} of each key"
        if self.dealt:
            return None
        keys = self.cells // self._per_key
        if lying + gone == 1 and len(self._lying) >= keys:
            return f"one key too many: {self.cells} cards have {keys}, and all have been seen"
        if is_taken and gone % 2 and self._proven_gone >= len(self.taken):
            return f"{quoted(card.face)} has no partner among the taken cards"
        if not is_taken and lying % 2 and self._proven_lying >= 2 * self.pairs_left:
            return f"{quoted(card.face)} can have no partner among the cards left"
        return None

    def learn(self, position: int, card: Card) -> Card:
        """Records a face that met no objection, and returns all that is known of the card."""
        known = self.cards.get(position)
        if known is not None and (known.suit or not card.suit):
            return known
        self.cards[position] = card
        self._copies[card.face] += 1
        if known is None:
            is_taken = position in self.taken
            self._count(card.key, lying=int(not is_taken), gone=int(is_taken))
        return card

    def take(self, position: int) -> None:
        self.taken.add(position)
        self.pairs_left = (self.cells - len(self.blanks) - len(self.taken)) // 2
        if card := self.cards.get(position):
            self._count(card.key, lying=-1, gone=1)

    def unpaired_taken_key(self) -> str | None:
        return next((key for key, count in self._gone.items() if count % 2), None)

    def _count(self, key: str, *, lying: int, gone: int) -> None:
        self._proven_lying += _in_pairs(self._lying[key] + lying) - _in_pairs(self._lying[key])
        self._proven_gone += _in_pairs(self._gone[key] + gone) - _in_pairs(self._gone[key])
        self._lying[key] += lying
        self._gone[key] += gone

    def _deal(self, board: Sequence[str | int | None]) -> None:
        for position, written in enumerate(board):
            if written is None or is_blank(written, self.match):
                self.blanks.add(position)
                continue
            field = f"board[{position}]"
            card = self.read(written, field)
            if objection := self.objection(position, card):
                raise SetupError(field, f"{objection}; remove it, or raise packs")
            self.learn(position, card)

        if not self.cards:
            raise SetupError("board", "there are no cards; deal at least one pair")
        for key, count in self._lying.items():
            if count % 2:
                cure = "every key needs an even count (use null for an empty cell)"
                if self.match is Match.IDENTICAL and look_like_playing_cards(self._lying):
                    cure = RANK_HINT
                raise SetupError("board", f"{quoted(key)} has an odd count ({count}); {cure}")

    def _check_size(self) -> None:
        if self.cells < 1 or self.cells % self._per_key:
            raise SetupError(
                "size",
                f"{self.cells} cards cannot be dealt with {self._per_key} of each key; "
                f"give a positive multiple of {self._per_key} (no jokers), or the deal as board",
            )
        most = keys_in_pack(self.match) * self._per_key
        if self.match is not Match.IDENTICAL and self.cells > most:
            raise SetupError(
                "size", f"packs = {self._packs} holds only {most} cards; lower size or raise packs"
            )


def look_like_playing_cards(faces: Iterable[str]) -> bool:
    """Whether nearly all are playing cards with a suit: a pack may come with its two jokers."""
    suited = [bool((found := playing_card(face)) and found[1]) for face in faces]
    strangers = suited.count(False)
    return strangers <= 2 and strangers < suited.count(True)
