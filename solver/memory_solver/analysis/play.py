"""Referees a game, and then plays for its bots until a person is on."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_solver.analysis.seats import Bot, seats_of
from memory_solver.analysis.validate import Verdict, verdict_on
from memory_solver.budget import Budget
from memory_solver.errors import SetupError
from memory_solver.game.document import Game
from memory_solver.game.events import Action, Cell
from memory_solver.game.replay import Replay
from memory_solver.models.choices import Reason
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.players.levels import make_player
from memory_solver.players.player import steps_for_a_flip

MOST_FLIPS = 4000
MOST_FLIPS_TIMES_CELLS = 1_000_000
"""On a large board each flip takes longer to choose."""


class PlayedFlip(NamedTuple):
    player: int
    position: int
    card: str
    reason: Reason
    stalemate: bool
    """The last attempt was a pass, and best play would pass back to end the game."""


class Played(NamedTuple):
    """The verdict on the game after the bots have played, and their flips."""

    verdict: Verdict
    """On the game after the bots."""
    flips: list[PlayedFlip]
    """The bots' flips in order. Add their positions to the game's flips."""


def play(
    game: Game,
    bots: Sequence[Bot] | None = None,
    turn: Sequence[Action | Cell] = (),
    *,
    seed: int | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Played:
    """Judges the game as `validate` does. If it is legal, the bots then flip as `advise` would.

    >>> played = play(Game(board=list("abab"), flips=[0, 1]), [Bot(player=1, level=9)], seed=1)
    >>> played.verdict.state.scores, len(played.flips)
    ([0, 2], 4)

    One call plays at most 4,000 flips, and fewer on a board of over 250 cards: if a bot is still
    on, call again. So too if a `budget` is used up.
    Raises SetupError if the game cannot be played or has no board, and InputError for a bad bot.
    """
    game, budget = game.with_arguments(bots=bots, seed=seed), budget or Budget()
    if game.board is None and (game.size is not None or game.deck is not None):
        cure = "give the deal as board, or ask advise for one flip at a time"
        raise SetupError(game.deal_field, f"play must know what each card shows; {cure}")
    replay = Replay(game, turn, timed=True)
    state = replay.state
    styles = seats_of(game, state).bots.items()
    players = {seat: make_player(style, game.seed, tables, budget) for seat, style in styles}
    violation = replay.run()

    flips: list[PlayedFlip] = []
    most = 0 if violation else max(1, min(MOST_FLIPS, MOST_FLIPS_TIMES_CELLS // state.deck.cells))
    while len(flips) < most and state.player in players and not (state.finished or budget.used_up):
        budget.spend(steps_for_a_flip(state))
        seat = state.player
        decision = players[seat].decide(state)
        position = players[seat].draw(state, decision)
        state.push(position)
        face = state.deck.cards[position].face
        flips.append(PlayedFlip(seat, position, face, decision.reason, decision.stalemate))
    return Played(verdict_on(state, violation), flips)
