"""Runs a whole game document past the referee."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_solver.errors import SetupError, whole
from memory_solver.rules.cards import Match, playing_card
from memory_solver.rules.deck import RANK_HINT
from memory_solver.rules.game import Flip, Game, Snapshot
from memory_solver.rules.referee import Attempt, Entry, IllegalFlip, Referee, Violation


class Verdict(NamedTuple):
    violation: Violation | None
    attempts: list[Attempt]
    state: Snapshot
    """The table after the last legal flip."""
    pairs_left: int
    finished: bool
    winners: list[int]

    @property
    def legal(self) -> bool:
        return self.violation is None


def validate(game: Game, turn: Sequence[Flip | int] = ()) -> Verdict:
    """Judges the game's flips, then `turn`: flips that the player to move claims as one turn."""
    referee, entries = open_game(game, turn)
    attempts, violation, claimed = [], None, None
    try:
        for entry in entries:
            if claimed is None and entry.field == "turn":
                claimed = referee.turns_ended
            if attempt := referee.flip(entry, turn_over=claimed not in (None, referee.turns_ended)):
                attempts.append(attempt)
    except IllegalFlip as illegal:
        violation = illegal.violation
    pairs_left = referee.deck.pairs_left
    return Verdict(
        violation, attempts, referee.snapshot(), pairs_left, referee.finished, referee.winners
    )


def open_game(game: Game, turn: Sequence[Flip | int] = ()) -> tuple[Referee, list[Entry]]:
    """A referee at the game's start, and the flips to give it. Every card is read up front."""
    referee = Referee(game)
    entries = []
    for field, flips in (("flips", game.flips), ("turn", turn)):
        for index, given in enumerate(flips):
            flip = given if isinstance(given, Flip) else Flip(given)
            flip = flip._replace(position=whole(flip.position, f"{field}[{index}].position"))
            card = None
            if flip.card is not None:
                card = referee.deck.read(flip.card, f"{field}[{index}].card")
            entries.append(Entry(flip, card, field, index))
    if game.match is None and game.board is None:
        shown = [*referee.seen.values(), *(entry.card for entry in entries)]
        _refuse_a_pack_played_as_pictures({card.face for card in shown if card})
    return referee, entries


def _refuse_a_pack_played_as_pictures(faces: set[str]) -> None:
    """With no deal to check, two nines would silently count as a miss."""
    found = [playing_card(face) for face in faces]
    ranks = [card[0] for card in found if card and card[1]]
    if len(ranks) == len(found) and len(set(ranks)) < len(ranks):
        raise SetupError("match", f'{RANK_HINT}; for pictures, add "match": "{Match.IDENTICAL}"')
