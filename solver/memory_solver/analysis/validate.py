"""The referee's verdict on a whole game document."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_solver.analysis.seats import replay_of
from memory_solver.game.document import Game, Violation
from memory_solver.game.events import Action, Attempt, Cell
from memory_solver.game.snapshot import Snapshot
from memory_solver.game.state import GameState


class Verdict(NamedTuple):
    violation: Violation | None
    attempts: list[Attempt]
    state: Snapshot
    """The table after the last legal flip."""
    pairs_left: int
    """The matches that are still to be made."""
    finished: bool
    winners: list[int]
    """Everyone still playing who has the top score, once the game is finished. A player alone has
    won only if no match is left."""

    @property
    def legal(self) -> bool:
        return self.violation is None


def validate(game: Game, turn: Sequence[Action | Cell] = ()) -> Verdict:
    """Judges the game's flips, then `turn`: flips that the player to move claims as one turn.

    >>> verdict = validate(Game(board=["a", "b", "a", "b"]), turn=[0, 1, 2])
    >>> verdict.legal, str(verdict.violation.code), verdict.state.player
    (False, 'turn_over', 1)

    An illegal flip is an answer. Only a game that cannot be played raises, with SetupError.
    """
    replay = replay_of(game, turn, timed=True)
    return verdict_on(replay.state, replay.run())


def verdict_on(state: GameState, violation: Violation | None) -> Verdict:
    return Verdict(
        violation, state.attempts, state.snapshot(), state.pairs_left, state.finished, state.winners
    )
