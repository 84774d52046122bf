"""The three ways of saying which cards a game has: `board`, `deck` and `size`."""

from collections.abc import Sequence

from memory_solver.errors import SetupError, whole
from memory_solver.game.cards import Face
from memory_solver.game.dealt_deck import DealtDeck
from memory_solver.game.deck import Deck
from memory_solver.game.listed_deck import ListedDeck
from memory_solver.game.rules import Rules
from memory_solver.game.sized_deck import SizedDeck
from memory_solver.game.snapshot import Snapshot


def first_deck(
    rules: Rules,
    board: Sequence[Face | None] | None,
    size: int | None,
    deck: Sequence[Face] | None,
    start: Snapshot | None,
) -> Deck:
    if deck is not None:
        if board is not None:
            cure = "give board if you may tell where they lie, and otherwise deck"
            raise SetupError("deck", f"board lists the cards too; {cure}")
        if size is not None and whole(size, "size") != len(deck):
            raise SetupError("size", f"deck has {len(deck)} cards, not {size}; leave size out")
        return ListedDeck(deck, rules)
    if (board is None) == (size is None):
        cause = "neither is given" if board is None else "both are given"
        raise SetupError("board", f"{cause}; give the deal as board, or only its deck or size")
    if board is None:
        return SizedDeck(whole(size, "size"), rules)
    if isinstance(next(iter(board), None), list):
        raise SetupError("board", "this is a list of rows; give the cards as one flat list")
    return DealtDeck(board if start is None else _with_taken_cards(board, start), rules)


def _with_taken_cards(board: Sequence[Face | None], start: Snapshot) -> list[Face | None]:
    """After a shuffle a taken card's place may be empty. The snapshot has seen what lay there."""
    taken = set(start.taken)
    faces = {position: card for position, card in start.seen if position in taken}
    return [faces.get(at) if face in (None, "") else face for at, face in enumerate(board)]
