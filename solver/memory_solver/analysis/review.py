"""What each flip of a game cost against best play, luck set aside."""

from typing import NamedTuple

from memory_solver.analysis.judge import Judge, ReviewedFlip
from memory_solver.budget import Budget
from memory_solver.errors import InputError, TooMuchWork
from memory_solver.game.document import Game
from memory_solver.game.events import is_flip
from memory_solver.game.replay import Replay
from memory_solver.game.state import GameState
from memory_solver.models.objective import Objective
from memory_solver.models.registry import solved
from memory_solver.models.setting import Opponent
from memory_solver.models.spec import Tables
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.player import steps_for_a_flip
from memory_solver.players.style import Passing, Style

USUAL_CARDS = 16
"""The board on which a whole mistake weighs as much in `accuracy` as a good attempt."""


class PlayerTotal(NamedTuple):
    player: int
    cost: float | None
    """None if no flip has one."""
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int
    attempts: int
    mistakes: int
    """The attempts that had a cost, or overlooked a pair."""
    accuracy: float | None
    """From 0 to 1, where 1 is a game without a mistake. None if no attempt was judged."""


class Review(NamedTuple):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]


def review(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    level: float | None = None,
    passing: Passing = Passing.ONCE,
    opponent: Opponent | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Review:
    """Judges every flip by what a memory of `capacity` keys held when it was made.

    >>> found = review(Game(board=["a", "b", "a", "b"], flips=[0, 1, 2, 3]))
    >>> [flip.cost for flip in found.flips]
    [0.0, 0.0, 0.0, 4.0]

    Nobody is charged for remembering more than that, or for following `advise` with the same
    arguments. The only `level` is 10.

    Events get no entry. The arguments and errors are those of `advise`, but the game may be
    finished. If a `budget` is used up, the error says how many flips fit.
    """
    style, budget = Style(level, capacity, objective, passing, opponent), budget or Budget()
    replay = Replay(game)
    # First, so that an illegal game never waits for a table.
    state = replay.checked_start()
    style.check_fits(state)
    style = style.checked()
    if style.forgets_as_people_do:
        cure = "give 10 or leave it out, and use rate to compare a player with the lower levels"
        raise InputError("level", f"a review compares with best play; {cure}")
    oracle = TablePlayer(style, None, tables, budget)
    objective = _first_objective(oracle, state)
    judge, cards = Judge(oracle, objective), len(state.deck.on_table)

    for index, action in enumerate(replay.actions):
        if budget.used_up:
            cure = f"review the first {index}, and then the rest with their state as start"
            raise TooMuchWork("flips", f"these are too many for one review of this board; {cure}")
        if is_flip(action):
            budget.spend(steps_for_a_flip(state))
            judge.push(state, action)
        else:
            state.push(action)
    totals = [_total(player, judge, cards) for player in range(state.rules.players)]
    return Review(objective, judge.flips, totals)


def _first_objective(oracle: TablePlayer, state: GameState) -> Objective:
    *preferred, usual = oracle.objectives(state)
    lookup = oracle.look_up(state) if preferred and not state.finished else None
    return lookup.spec.objective if lookup else usual


def _total(player: int, judge: Judge, cards: int) -> PlayerTotal:
    own = [flip for flip in judge.flips if flip.player == player]
    costs = [flip.cost for flip in own if flip.cost is not None]
    attempts = [judge.flips[each.start : each.stop] for each in judge.attempts]
    attempts = [flips for flips in attempts if flips[0].player == player]
    faults = [_fault(flips) for flips in attempts]
    judged = any(flip.cost is not None for flips in attempts for flip in flips)
    # The same memory goes wrong more often on a larger board, about in proportion to its cards.
    right, wrong = len(faults) - sum(faults), sum(faults) * USUAL_CARDS / max(cards, 1)
    return PlayerTotal(
        player,
        cost=sum(costs, 0.0) if costs else None,
        flips_judged=len(costs),
        pairs_overlooked=sum(flip.overlooked_pair for flip in own),
        attempts=len(attempts),
        mistakes=sum(fault > 0 for fault in faults),
        accuracy=right / (right + wrong) if judged else None,
    )


def _fault(attempt: list[ReviewedFlip]) -> float:
    """From 0 for no mistake to 1 for a whole one."""
    if any(flip.overlooked_pair for flip in attempt):
        return 1.0
    return min(sum(flip.cost or 0.0 for flip in attempt), 1.0)
