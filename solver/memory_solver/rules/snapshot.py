"""Lays a snapshot out on a fresh deck, and refuses one that no game could have led to."""

from memory_solver.errors import SetupError
from memory_solver.rules.cards import Card
from memory_solver.rules.deck import Deck
from memory_solver.rules.game import Snapshot


def restore(start: Snapshot, deck: Deck, players: int) -> tuple[list[int], dict[int, Card]]:
    """Updates the deck. Returns the scores, and the turned cards by position, oldest first."""
    if not 0 <= start.player < players:
        raise SetupError("start.player", f"there is no such player; give 0 to {players - 1}")
    _take(start, deck)
    scores = _scores(start, players)
    seen = _seen(start, deck)
    if start.face_up is not None:
        # The face-up card is the latest flip, wherever the list has it.
        card = _face_up(start.face_up, deck)
        seen.pop(start.face_up, None)
        seen[start.face_up] = card
    return scores, seen


def _check_position(position: int, deck: Deck, field: str) -> None:
    if not deck.holds_card(position):
        raise SetupError(
            field, f"no card was dealt at {position}; give a card's position, 0 to {deck.cells - 1}"
        )


def _take(start: Snapshot, deck: Deck) -> None:
    for index, position in enumerate(start.taken):
        field = f"start.taken[{index}]"
        _check_position(position, deck, field)
        if position in deck.taken:
            raise SetupError(field, f"position {position} is listed twice; list it once")
        deck.take(position)
    if len(start.taken) % 2 or deck.unpaired_taken_key() is not None:
        raise SetupError("start.taken", "these cards do not form pairs; list both cards of each")


def _scores(start: Snapshot, players: int) -> list[int]:
    pairs = len(start.taken) // 2
    if pairs and players > 1 and not start.scores:
        raise SetupError("start.scores", "start.taken needs it; say who holds how many pairs")
    scores = list(start.scores) or [pairs] * players
    if len(scores) != players or min(scores) < 0:
        raise SetupError("start.scores", f"give {players} scores of 0 or more, one for each player")
    if sum(scores) != pairs:
        raise SetupError(
            "start.scores",
            f"they add up to {sum(scores)}, but start.taken holds {pairs} pair(s); make them agree",
        )
    return scores


def _seen(start: Snapshot, deck: Deck) -> dict[int, Card]:
    seen: dict[int, Card] = {}
    for index, (position, written) in enumerate(start.seen):
        field = f"start.seen[{index}]"
        _check_position(position, deck, field)
        if position in seen:
            raise SetupError(field, f"position {position} is listed twice; keep its latest flip")
        card = deck.read(written, f"{field}.card")
        if position in deck.cards and not card.could_be(deck.cards[position]):
            raise SetupError(field, f"the board has another card at {position}; make them agree")
        if objection := deck.objection(position, card):
            raise SetupError(field, f"{objection}; correct the card, or the deck's size")
        seen[position] = deck.learn(position, card)
    return seen


def _face_up(position: int, deck: Deck) -> Card:
    field = "start.face_up"
    _check_position(position, deck, field)
    if position in deck.taken:
        raise SetupError(field, f"the card at {position} is taken; give one that is on the table")
    if position not in deck.cards:
        raise SetupError(field, f"the face at {position} is unknown; add it to start.seen")
    return deck.cards[position]
