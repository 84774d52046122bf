"""What each mistake of a game cost, luck set aside."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_solver.analysis.forecast import chances_at
from memory_solver.analysis.judge import Judge, ReviewedFlip
from memory_solver.analysis.overlooked import FEWEST_GAMES, MatchJudge
from memory_solver.analysis.players import ForecastBasis, RealPlayers
from memory_solver.analysis.review_work import check_work, steps_for_each_start, too_many
from memory_solver.analysis.seats import replay_of, seats_of, style_asked_for
from memory_solver.budget import Budget
from memory_solver.errors import InputError
from memory_solver.game.document import Game
from memory_solver.game.events import Action, Flip, is_flip
from memory_solver.game.secrets import as_known_to
from memory_solver.game.state import GameState
from memory_solver.models.objective import Objective
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.models.to_solve import Opponent
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.player import steps_for_a_flip
from memory_solver.players.style import Passing


class PlayerTotal(NamedTuple):
    player: int
    cost: float | None
    """Of the player's flips that are judged by this `objective`. None if no flip has one."""
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int
    """At most one for each attempt."""
    attempts: int
    mistakes: int
    """The attempts that had a cost, or overlooked a pair."""
    accuracy: float | None
    """The share of attempts without a mistake. None if no attempt was judged."""
    objective: Objective
    """The review's. It is `solo` for a player who lost nothing until all the others had left."""


class Chances(NamedTuple):
    index: int  # type: ignore[assignment]
    """How many of the game's flips and events had been made."""
    wins: list[float] | None
    """This and `draws` are as in a forecast."""
    draws: float | None


class Review(NamedTuple):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]
    basis: ForecastBasis
    """Of the costs: as in a forecast, but `solved` against best play if nothing was left out."""
    forecasts: list[Chances]
    """At the start, after each whole attempt, and after an `end`. Empty against best play."""


def review(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    level: float | None = None,
    passing: Passing | None = None,
    opponent: Opponent | None = None,
    player: int | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Review:
    """Finds the matches that were overlooked, and what each cost against the real opponents.

    >>> found = review(Game(board=["a", "b", "a", "b"], flips=[0, 1, 2, 3], levels=[9, 5]))
    >>> [flip.cost for flip in found.flips]
    [0.0, 0.0, 0.0, 4.0]

    For a player alone, or with `capacity`, `objective`, `opponent` or `level`, every flip is
    judged against best play instead, by what a memory of `capacity` keys held. The only `level`
    is 10. Either way, following `advise` with the same arguments costs nothing.

    Until the game is over, a peek at a card that not everyone has seen counts only if `player` has.
    Events get no entry. The arguments and errors are those of `advise`, but the game may be
    finished. If it is too long for a `budget`, the error says how many flips fit.
    """
    game = game.with_arguments(
        M=capacity,
        level=level,
        objective=objective,
        passing=passing,
        opponent=opponent,
        player=player,
    )
    style, replay, budget = style_asked_for(game), replay_of(game), budget or Budget()
    # First, so that an illegal game never waits for a table.
    course = replay.course()
    style.check_fits(course.start)
    if style.plays_as_people_do:
        cure = "give 10 or leave it out, and use rate to compare a player with the lower levels"
        raise InputError("level", f"a review compares with best play; {cure}")
    course, guessed = as_known_to(game.player, course)
    state, actions, end = course
    oracle = TablePlayer(style, None, tables, budget)
    asked = game.M, game.objective, game.opponent, game.level
    if state.rules.players > 1 and all(each is None for each in asked):
        players = RealPlayers(seats_of(game, state), course, tables, budget)
        steps = steps_for_each_start(players, state, actions, len(end.attempts), budget)
        found = _as_played(state.copy(), actions, oracle, players, steps, tables, budget)
    else:
        found = _against_best_play(state.copy(), actions, oracle, budget)

    flips = [_without_guesses(flip, guessed, style.capacity) for flip in found.flips]
    attempts, seats = _by_attempt(flips, state, actions), range(state.rules.players)
    totals = [_total(seat, found.objective, flips, attempts) for seat in seats]
    return found._replace(flips=flips, totals=totals)


def _against_best_play(
    state: GameState, actions: Sequence[Action], oracle: TablePlayer, budget: Budget
) -> Review:
    check_work(state, actions, budget)
    judge = Judge(oracle, objective := _first_objective(oracle, state))
    for index, action in enumerate(actions):
        _push(judge, state, index, action, budget)
    basis = ForecastBasis.APPROXIMATE if state.peeks_left_out else ForecastBasis.SOLVED
    return Review(objective, judge.flips, [], basis, [])


def _as_played(
    state: GameState,
    actions: Sequence[Action],
    oracle: TablePlayer,
    players: RealPlayers,
    steps: float,
    tables: Tables,
    budget: Budget,
) -> Review:
    """Someone who is left alone at the table is judged against best play from there on."""
    objective = _first_objective(oracle, state)
    against_others, alone = MatchJudge(players, steps, tables, budget), Judge(oracle, objective)
    forecasts = [Chances(0, *chances_at(state, players, steps, FEWEST_GAMES))]
    for index, action in enumerate(actions):
        _push(against_others if len(state.playing) > 1 else alone, state, index, action, budget)
        if (is_flip(action) and not state.face_up) or state.finished:
            forecasts.append(Chances(index + 1, *chances_at(state, players, steps, FEWEST_GAMES)))
    flips = [*against_others.flips.values(), *alone.flips]
    return Review(objective, flips, [], players.basis, forecasts)


def _push(
    judge: Judge | MatchJudge, state: GameState, index: int, action: Action, budget: Budget
) -> None:
    if budget.used_up:
        raise too_many(index)
    if is_flip(action):
        budget.spend(steps_for_a_flip(state))
        judge.push(state, index, action if isinstance(action, Flip) else Flip(action))
    else:
        state.push(action)


def _without_guesses(flip: ReviewedFlip, guessed: set[int], capacity: int | None) -> ReviewedFlip:
    """`guessed` are the cards of a preview whose faces the game does not tell."""
    if guessed and capacity is not None:  # Such a memory holds what the preview showed last.
        flip = flip._replace(best=flip.played, best_position=None, comment=None)
        return flip._replace(cost=None, overlooked_pair=False)
    return flip._replace(best_position=None) if flip.best_position in guessed else flip


def _by_attempt(
    flips: list[ReviewedFlip], state: GameState, actions: Sequence[Action]
) -> list[list[ReviewedFlip]]:
    """The flips of each whole attempt."""
    attempts, made = [], 0
    for action in actions:
        made += is_flip(action)
        if attempt := state.push(action):
            attempts.append(flips[max(made - len(attempt.positions), 0) : made])
    return attempts


def _first_objective(oracle: TablePlayer, state: GameState) -> Objective:
    *preferred, usual = oracle.objectives(state)
    lookup = oracle.look_up(state) if preferred and not state.finished else None
    return lookup.spec.objective if lookup else usual


def _total(
    player: int,
    objective: Objective,
    flips: Iterable[ReviewedFlip],
    attempts: list[list[ReviewedFlip]],
) -> PlayerTotal:
    own = [flip for flip in flips if flip.player == player]
    attempts = [each for each in attempts if each[0].player == player]
    mistakes = sum(any(flip.cost or flip.overlooked_pair for flip in each) for each in attempts)
    is_judged = any(flip.cost is not None for each in attempts for flip in each)
    # Pairs and attempts do not add up.
    objective = next((flip.objective for flip in own if flip.cost), objective)
    judged = [flip for flip in own if flip.cost is not None]
    cost = sum((flip.cost or 0 for flip in judged if flip.objective is objective), 0.0)
    return PlayerTotal(
        player,
        cost=cost if judged else None,
        flips_judged=len(judged),
        pairs_overlooked=sum(flip.overlooked_pair for flip in own),
        attempts=len(attempts),
        mistakes=mistakes,
        accuracy=(len(attempts) - mistakes) / len(attempts) if is_judged else None,
        objective=objective,
    )
