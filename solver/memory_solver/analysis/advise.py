"""The next flip of the player to move."""

from enum import StrEnum
from typing import NamedTuple

from memory_solver.analysis.seats import replay_of, style_asked_for
from memory_solver.analysis.sentences import explain_flip
from memory_solver.budget import Budget
from memory_solver.errors import GameFinished
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.game.snapshot import Seen
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.objective import Objective
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.models.to_solve import Opponent
from memory_solver.players.levels import make_player
from memory_solver.players.player import BasePlayer
from memory_solver.players.style import Passing


class Basis(StrEnum):
    SOLVED = "solved"
    HEURISTIC = "heuristic"


class Advice(NamedTuple):
    player: int
    position: int
    """The card to turn, drawn at random from `candidates`."""
    candidates: list[int]
    """Every equally good position."""
    reason: Reason
    explanation: str
    objective: Objective
    value: float | None
    """The position's value for the player, with best play. None if the basis is heuristic."""
    basis: Basis
    stalemate: bool
    """The last attempt was a pass, and best play would pass back to end the game."""
    memory: list[Seen]
    """What the player remembers, oldest key first."""
    positions: list[int]
    """With `together`, all the cards of the attempt, in the order of naming them. Else empty."""


def advise(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    level: float | None = None,
    passing: Passing | None = None,
    opponent: Opponent | None = None,
    seed: int | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Advice:
    """The next flip of the player to move.

    >>> advice = advise(Game(board=list("abcabc"), flips=[0, 1, 3]), capacity=7)
    >>> advice.position, str(advice.reason)
    (0, 'take_pair')

    capacity: how many keys the player remembers. None is perfect recall.
    objective: what to play for. The default is MARGIN, or SOLO for a player alone.
    level: instead of a capacity, from 0 to 10. Below 10 it forgets and plays as a person does.
    passing: when the player may pass. The default is ONCE.
    opponent: how the others play, to get the best reply. By default one other plays as
        this player does, and two or three others as level 9 does.
    seed: makes the draw among equally good cards repeatable. One will do for a whole game.
    tables: where solved tables come from. By default they are solved on first use.
    budget: limits or watches the work. By default only the search beyond a table is limited.

    Raises IllegalFlip or GameFinished if there is nothing to advise on, SetupError if the game
    cannot be played, and InputError, their base class, for a bad argument.
    """
    game = game.with_arguments(
        M=capacity, level=level, objective=objective, passing=passing, opponent=opponent, seed=seed
    )
    style, replay = style_asked_for(game), replay_of(game)
    style.check_fits(replay.state)
    player = make_player(style, game.seed, tables, budget or Budget())
    if violation := replay.run():
        raise IllegalFlip(violation)
    state = replay.state
    if state.finished:
        name, actions = ("turn", replay.turn) if replay.turn else ("flips", replay.flips)
        saved = "start.ended" if state.ended else "start.taken"
        cause = "ends the game" if state.ended else f"takes the last {state.rules.group_name}"
        field = f"{name}[{len(actions) - 1}]" if actions else saved
        raise GameFinished(field, f"this {cause}; ask before the game is over")

    decision, cards = player.decide(state), state.deck.cards
    position = player.draw(state, decision)
    return Advice(
        player=state.player,
        position=position,
        candidates=decision.candidates,
        reason=decision.reason,
        explanation=explain_flip(state, decision, style.passing),
        objective=decision.objective,
        value=decision.value,
        basis=Basis.HEURISTIC if decision.value is None else Basis.SOLVED,
        stalemate=decision.stalemate,
        memory=[
            Seen(at, cards[at].face) for known in decision.memory.values() for at in sorted(known)
        ],
        positions=_whole_attempt(player, state.naming(position)) if state.rules.together else [],
    )


def _whole_attempt(player: BasePlayer, state: GameState) -> list[int]:
    while len(state.face_up) < state.rules.group_size:
        state = state.naming(player.draw(state, player.decide(state)))
    return list(state.face_up)
