"""From a rating and a game to the next rating. `rate`, `forecast` and `review` all come here."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Action, is_flip
from memory_solver.game.replay import Course
from memory_solver.game.state import GameState
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.rating.attempts import AttemptCurves, runs_of_flips
from memory_solver.rating.rating import FINE_GRID, Rating, updated
from memory_solver.rating.recall import RecallLikelihood
from memory_solver.simulation.position import CannotPlayOut


class Likelihood(NamedTuple):
    """What one game says of one player's level."""

    logs: Any
    tested: bool
    """Whether they had anything to remember."""
    if_flawless: Any = None
    """The logs of their matches alone, if the game is over and they overlooked none."""


def rating_after(rating: Rating, game: Likelihood) -> Rating:
    after = updated(rating, game.logs)
    if game.if_flawless is None or rating.high not in (None, NEVER_FORGETS):
        return after
    # Whoever has never overlooked a match may have all the memory there is, and miss by choice.
    # Or they may not, so the interval keeps its lower end.
    level = max(updated(rating, game.if_flawless).level or 0, after.level or 0)
    return Rating(level, after.low, float(NEVER_FORGETS))


def likelihoods(
    players: Iterable[int], course: Course, curves: AttemptCurves, tables: Tables, budget: Budget
) -> dict[int, Likelihood]:
    """A finished game alone goes by its attempts, which no habit can mislead. Any other game goes
    by recall: a margin is mostly luck, and an opening is much the same at every level."""
    if course.start.deck.make_up() is None:
        return dict.fromkeys(players, Likelihood(np.zeros(FINE_GRID.size), tested=False))
    found = {}
    for player, recall in _recalls(players, course, budget).items():
        hits, misses = recall.log_likelihoods(tables)
        is_whole = course.end.finished and recall.tested
        logs = _by_attempts(course, curves) if is_whole else None
        flawless = hits if is_whole and not recall.overlooked else None
        found[player] = Likelihood(hits + misses if logs is None else logs, recall.tested, flawless)
    return found


def _recalls(players: Iterable[int], course: Course, budget: Budget) -> dict[int, RecallLikelihood]:
    # A preview that is sent card by card is known as one only when it is whole.
    events = list(takewhile(lambda action: not is_flip(action), course.actions))
    start, actions, end = course.without_first(len(events))
    recalls = {player: RecallLikelihood(start, player, budget) for player in players}
    # The end has a full record of flips, but not of events, nor once peeks have been taken out.
    is_on_record = all(map(is_flip, actions)) and not start.peeks_left_out
    for state in [end] if is_on_record else _after_each(start, actions):
        for recall in recalls.values():
            recall.watch(state)
    return recalls


def _after_each(start: GameState, actions: Iterable[Action]) -> Iterator[GameState]:
    state = start.copy()
    for action in actions:
        state.push(action)
        yield state


def _by_attempts(course: Course, curves: AttemptCurves) -> Any:
    if course.start.rules.players > 1 or not course.start.history_known:
        return None
    try:
        return curves.log_likelihood(runs_of_flips(course.start, course.actions))
    except CannotPlayOut:
        return None
