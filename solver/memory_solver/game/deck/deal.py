"""The three ways of saying which cards a game has: `board`, `deck` and `size`."""

from collections.abc import Sequence
from dataclasses import replace

from memory_solver.errors import SetupError, whole
from memory_solver.game.cards import Face
from memory_solver.game.deck.base import Deck
from memory_solver.game.deck.dealt import DealtDeck
from memory_solver.game.deck.listed import ListedDeck
from memory_solver.game.deck.sized import SizedDeck
from memory_solver.game.rules import Rules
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
    if start is None:
        return DealtDeck(board, rules)
    # A taken card's place may be empty. The snapshot may have seen what lay there.
    taken = set(start.taken)
    faces = {position: card for position, card in start.seen if position in taken}
    board = [faces.get(at) if face in (None, "") else face for at, face in enumerate(board)]
    return DealtDeck(board, rules, taken)


def with_taken_cells(start: Snapshot, board: Sequence[Face | None], rules: Rules) -> Snapshot:
    """If the scores call for as many taken cards as there are empty cells, those are the ones."""
    if start.taken or not any(start.scores):
        return start
    empty = [at for at, face in enumerate(board) if face in (None, "")]
    scores = sum(whole(score, "start.scores") for score in start.scores)
    return replace(start, taken=empty) if len(empty) == scores * rules.group_size else start
