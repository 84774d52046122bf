"""Deals the lying cards again."""

from collections import Counter
from collections.abc import Sequence

from memory_solver.errors import SetupError, quoted
from memory_solver.game.cards import Card, Face
from memory_solver.game.deck.base import Deck
from memory_solver.game.deck.dealt import DealtDeck
from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.events import IllegalAction, ViolationCode


def shuffled(deck: Deck, board: Sequence[Face | None] | None) -> Deck:
    """A new deck, which knows nothing of where this one's lying cards were."""
    fresh: Deck
    if isinstance(deck, HiddenDeck):
        if board is not None:
            raise SetupError("board", "this game has no board; leave the new board out")
        fresh = deck.fresh()
        fresh.take(deck.taken)
        for position in deck.taken & deck.cards.keys():
            fresh.learn(position, deck.cards[position])
        return fresh
    if board is None:
        raise SetupError(
            "board", "this game has a board, so a shuffle needs one; give the new deal"
        )
    cards = {**deck.cards, **_lying_cards(deck, board)}
    fresh = DealtDeck(
        [cards[at].face if at in cards else None for at in range(deck.cells)],
        deck.rules,
        deck.taken,
    )
    fresh.take(deck.taken)
    return fresh


def _lying_cards(deck: Deck, board: Sequence[Face | None]) -> dict[int, Card]:
    if len(board) != deck.cells:
        raise _impossible(f"the new board has {len(board)} cells, not {deck.cells}")
    lying = {}
    for at, face in enumerate(board):
        blank = face is None or deck.reader.is_blank(face)
        card = None if face is None or blank else deck.reader.read(face, f"board[{at}]")
        if at in deck.on_table:
            if card is None:
                raise _impossible(at, " is empty, but the cards keep their places")
            lying[at] = card
        elif card and not (at in deck.taken and card.could_be(deck.cards.get(at, card))):
            raise _impossible("no card lay at ", at, "; leave that place null")

    left = Counter((deck.cards[at].key, deck.cards[at].suit) for at in lying)
    for card in lying.values():
        left[card.key, card.suit] -= 1
        if left[card.key, card.suit] < 0:
            raise _impossible(f"one {quoted(card.face)} too many; deal the cards that were lying")
    before, after = (
        Counter((cards[at].key, deck.side(at)) for at in lying) for cards in (deck.cards, lying)
    )
    if before != after:
        raise _impossible("a card has changed sides; shuffle each side by itself")
    return lying


def _impossible(*words: str | int) -> IllegalAction:
    return IllegalAction(ViolationCode.IMPOSSIBLE_CARD, *words)
