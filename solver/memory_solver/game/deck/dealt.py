"""A deck whose deal was given, and the reasons why a deal cannot be played."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from memory_solver.errors import SetupError, quoted
from memory_solver.game.cards import JOKER, NO_WILD_CARDS, Card, Face, Match
from memory_solver.game.deck.base import Deck
from memory_solver.game.rules import MAX_GROUP_SIZE, Rules
from memory_solver.game.spellings import file_name, is_joker, playing_card

RANK_HINT = 'these look like playing cards: to pair them by rank, add "match": "rank"'


class DealtDeck(Deck):
    def __init__(
        self, board: Sequence[Face | None], rules: Rules, taken: Collection[int] = ()
    ) -> None:
        """The cards in `taken` are about to be taken, and need no face."""
        super().__init__(len(board), rules)
        for position, card in enumerate(self.reader.read_all(board)):
            if card:
                self.cards[position] = card
            elif (written := board[position]) is None or self.reader.is_blank(written):
                self.on_table.remove(position)
            else:
                self.cards[position] = self.reader.read(written, f"board[{position}]")
        self._left = Counter([card.key for card in self.cards.values() if not card.dud])
        self.groups_dealt = self.groups_left = self._left.total() // rules.group_size
        if rules.match is not Match.IDENTICAL:
            self._check_packs()
        if rules.duds:
            self._check_duds()
        if min(self._left, default="0") < "0":
            self._check_markers(taken)
        self._check_groups()
        self._check_sides()
        self.dealt = self.make_up() or ()
        if rules.duds:
            duds = {at: card.key for at, card in self.cards.items() if card.dud}
            on_side_one = sum(map(self.side, duds))
            self.duds, self.dud_keys = (len(duds) - on_side_one, on_side_one), len({*duds.values()})
        if faceless := [at for at in taken if at in range(self.cells) and at not in self.cards]:
            self.on_table.update(faceless)
            self.groups_dealt = self.groups_left = (
                self.groups_left + len(faceless) // rules.group_size
            )

    def take(self, positions: Collection[int]) -> None:
        super().take(positions)
        for position in positions:
            if card := self.cards.get(position):
                self._left[card.key] -= 1

    def cards_left(self, key: str) -> int:
        return self._left[key]

    def _cards_left_of_each_key(self) -> list[int]:
        return list(self._left.values())

    def _why_no_room(self, position: int, card: Card) -> str | None:
        """Every cell's key is known already."""
        return None

    def _check_packs(self) -> None:
        packs, most = self.rules.packs, self.cards_per_key
        self._copies = Counter([card.face for card in self.cards.values() if card.suit])
        if max([0, *self._copies.values()]) <= packs and max([0, *self._left.values()]) <= most:
            return
        faces, keys = Counter[str](), Counter[str]()
        for position, card in self.cards.items():
            faces[card.face] += bool(card.suit)
            keys[card.key] += not card.dud and card is not JOKER
            if faces[card.face] > packs:
                cause = f"one {card.face} too many for packs = {packs}"
            elif keys[card.key] > most:
                cause = f"one {quoted(card.key)} too many: the deck holds {most} of each key"
            else:
                continue
            raise SetupError(f"board[{position}]", f"{cause}; if you play with more, raise packs")

    def _check_duds(self) -> None:
        """A dud need not be on every board, but a near miss in its name would make it a pair."""
        dealt = {card.key for card in self.cards.values()}
        by_name = {file_name(key): key for key in self._left}
        for index, dud in enumerate(self.reader.duds):
            if dud.key not in dealt and (key := by_name.get(file_name(dud.face))):
                cause = f"no card is {quoted(dud.face)}, but one is {quoted(key)}"
                raise SetupError(f"duds[{index}]", f"{cause}; write it as the board does")

    def _check_markers(self, taken: Collection[int]) -> None:
        """Many apps write -1 where a card was taken. Played as a key, it would make pairs."""
        (key, count), *others = self._left.most_common(2)
        if others and count > others[0][1] and re.fullmatch(r"-\d+", key):
            for at, card in self.cards.items():
                if card.key == key and at not in taken:
                    cause = f"{key} stands {count} times, so it seems to mark cards that are gone"
                    cure = "write null there, and give start.scores; or else use another key"
                    raise SetupError(f"board[{at}]", f"{cause}; {cure}")

    def _check_groups(self) -> None:
        size = self.rules.group_size
        if not self._left:
            cause = "every card is a dud" if self.cards else "there are no cards"
            raise SetupError("board", f"{cause}; deal at least one {self.rules.group_name}")
        if uneven := [key for key, count in self._left.items() if count % size]:
            key, count = quoted(uneven[0]), self._left[uneven[0]]
            cause = f"{key} has an odd count ({count})"
            if size > 2:
                cause = f"{key} has a count of {count}, which is no multiple of group_size = {size}"
            raise SetupError("board", f"{cause}; {self._cure(uneven)}")

    def _cure(self, uneven: list[str]) -> str:
        """What the author of such a board most likely meant."""
        counts, pictures = self._left.values(), self.rules.match is Match.IDENTICAL
        if pictures and all(map(is_joker, uneven)) and len(uneven) > 1:
            return 'to pair jokers with one another, add "jokers": true'
        lookalikes = (key for key in self._left if key != uneven[0])
        if twin := next(
            (key for key in lookalikes if key.casefold() == uneven[0].casefold()), None
        ):
            return f"letter case counts, so it does not match {quoted(twin)}; write them alike"
        if pictures and _look_like_playing_cards(self._left):
            return RANK_HINT
        if len(counts) > 1 and max(counts) == 1:
            cards = "both cards of a pair" if self.rules.group_size == 2 else "all cards of a set"
            return f"every key stands once, so give {cards} one key, however they look"
        if self._left[uneven[0]] == 1:
            cure = "if it matches nothing at all, list it in duds; if it is no card, use null"
            return f"{NO_WILD_CARDS}; {cure}"
        for size in range(2, MAX_GROUP_SIZE + 1):
            if all(count == 1 or count % size == 0 for count in counts):
                return f'if {size} cards make a match, add "group_size": {size}'
        return f"the last of them could never be taken, and {NO_WILD_CARDS}; check the cards"

    def _check_sides(self) -> None:
        super()._check_sides()
        if (sides := self.rules.sides) is not None:
            on_side_one = Counter(card.key for at, card in self.cards.items() if sides[at])
            for key, count in self._left.items():
                if 2 * on_side_one[key] != count:
                    cause = f"{quoted(key)} has {on_side_one[key]} of its {count} cards on side 1"
                    raise SetupError("sides", f"{cause}; put as many on one side as on the other")


def _look_like_playing_cards(faces: Iterable[str]) -> bool:
    """Whether nearly all are playing cards with a suit: a pack may come with its two jokers."""
    suited = [bool((found := playing_card(face)) and found[1]) for face in faces]
    strangers = suited.count(False)
    return strangers <= 2 and strangers < suited.count(True)
