"""What each flip of a game cost against best play, luck set aside."""

from collections.abc import Callable
from typing import NamedTuple

from memory_solver.analysis.sentences import explain_mistake
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.game.events import Flip, Leave, Show, Skip
from memory_solver.game.replay import Replay
from memory_solver.game.state import GameState
from memory_solver.models.choices import NEW_CARD, Choice, Reason
from memory_solver.models.registry import solved
from memory_solver.models.tables import Objective, Tables
from memory_solver.players.memory import Memory
from memory_solver.players.oracle import OraclePlayer
from memory_solver.players.player import default_objective
from memory_solver.players.rule_of_thumb import cards_to_take, rule_of_thumb

NOISE = 1e-9
"""Well above the error that iteration leaves in a table."""


class ReviewedFlip(NamedTuple):
    player: int
    position: int
    played: Reason
    best: Reason
    best_position: int | None
    """A card that would have been best. None where any new card would."""
    cost: float | None
    """None where no solved model covers the position."""
    overlooked_pair: bool
    comment: str | None


class PlayerTotal(NamedTuple):
    player: int
    cost: float
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int


class Review(NamedTuple):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]


def review(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    tables: Tables = solved,
    checkpoint: Callable[[], None] = lambda: None,
) -> Review:
    """Judges every flip by what a memory of `capacity` keys held when it was made.

    >>> found = review(Game(board=["a", "b", "a", "b"], flips=[0, 1, 2, 3]))
    >>> [flip.cost for flip in found.flips]
    [0.0, 0.0, 0.0, 4.0]

    Events get no entry. `checkpoint` is called before each flip, and may raise to stop the work.
    The other arguments, and the errors, are those of `advise`, but the game may be finished.
    """
    replay = Replay(game, timed=False)
    state = replay.state.copy()
    # First, so that an illegal game never waits for a table.
    if violation := replay.run():
        raise IllegalFlip(violation)
    judge = OraclePlayer(capacity, objective or default_objective(state), tables=tables)

    flips = []
    for action in replay.flips:
        checkpoint()
        if not isinstance(action, Skip | Leave | Show):
            position = action.position if isinstance(action, Flip) else action
            flips.append(_judged(judge, state, int(position)))
        state.push(action)
    assert judge.objective is not None
    return Review(judge.objective, flips, [_total(p, flips) for p in range(state.rules.players)])


def _judged(judge: OraclePlayer, state: GameState, position: int) -> ReviewedFlip:
    judge.memory.watch(state)
    played, cost = _as_choice(state, judge.memory, position), None
    if covered := judge.solved_situation(state):
        spec, situation = covered
        value, (best_choice, *_), _ = ranking = judge.ranker.rank(spec, situation)
        best = best_choice.reason
        better = [] if best is Reason.NEW_CARD else judge.positions(state, [best_choice])
        cost = 0.0
        if played not in ranking.best:
            loss = value - judge.ranker.evaluator(spec).value_played(situation, played)
            # A flip outside the solved class of play may even gain a little.
            cost = loss if loss > NOISE else 0.0
    else:
        best, better = rule_of_thumb(state, judge.memory)
    overlooked = best is Reason.TAKE_PAIR and played.reason is not Reason.TAKE_PAIR
    comment = explain_mistake(played.reason, best, after_pass=judge.memory.after_pass)
    return ReviewedFlip(
        player=state.player,
        position=position,
        played=played.reason,
        best=best,
        best_position=None if best is Reason.NEW_CARD else better[0],
        cost=cost,
        overlooked_pair=overlooked,
        comment=comment if cost or overlooked else None,
    )


def _as_choice(state: GameState, memory: Memory, position: int) -> Choice:
    """What turning this position amounts to, for someone who cannot see its face yet."""
    slots = memory.in_mind(state)
    slot = next((index for index, known in enumerate(slots.values()) if position in known), None)
    if slot is None:
        return NEW_CARD
    if position in cards_to_take(state, slots):
        return Choice(Reason.TAKE_PAIR, slot)
    follows_a_new_card = state.face_up and not memory.face_up_was_remembered
    return Choice(Reason.SAFE_CARD if follows_a_new_card else Reason.PASS, slot)


def _total(player: int, flips: list[ReviewedFlip]) -> PlayerTotal:
    own = [flip for flip in flips if flip.player == player]
    costs = [flip.cost for flip in own if flip.cost is not None]
    return PlayerTotal(player, sum(costs, 0.0), len(costs), sum(f.overlooked_pair for f in own))
