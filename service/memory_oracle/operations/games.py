"""The operations that take a game document. Each gives the library's own answer."""

from pydantic_core import to_json

import memory_solver as solver
from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.operation import Context
from memory_oracle.schemas.answers import as_json
from memory_oracle.schemas.games import Game
from memory_oracle.schemas.limits import MAX_BODY_BYTES, MAX_RATED_CARDS
from memory_oracle.schemas.questions import ParRequest, RateRequest
from memory_oracle.schemas.snapshots import within_limits

SURELY_FITS = 1_000
"""A set-up and a snapshot with this many cards fit into a request, however long their keys."""
ROOM_FOR_FLIPS = 64 * 1024


def validate(request: Game, _: Context) -> solver.Verdict:
    return _fit_to_come_back(solver.validate(request.for_solver()), request)


def play(request: Game, context: Context) -> solver.Played:
    verdict, flips = solver.play(request.for_solver(), tables=context.tables, budget=context.budget)
    return solver.Played(_fit_to_come_back(verdict, request), flips)


def advise(request: Game, context: Context) -> solver.Advice:
    return solver.advise(request.for_solver(), tables=context.tables, budget=context.budget)


def review(request: Game, context: Context) -> solver.Review:
    return solver.review(request.for_solver(), tables=context.tables, budget=context.budget)


def forecast(request: Game, context: Context) -> solver.Forecast:
    return solver.forecast(request.for_solver(), tables=context.tables, budget=context.budget)


def par(request: ParRequest, context: Context) -> solver.Par:
    return solver.par(request.for_solver(), tables=context.tables, budget=context.budget)


def rate(request: RateRequest, context: Context) -> solver.Rated:
    if (cards := sum(game.cells + len(game.duds) for game in request.games)) > MAX_RATED_CARDS:
        message = (
            f"they have {cards:,} cards between them, and the limit is {MAX_RATED_CARDS:,}; "
            "send fewer games, and then the rest with the rating that comes back"
        )
        raise Problem(ErrorCode.TOO_LARGE, message, "games")
    games = [game.for_solver() for game in request.games]
    return solver.rate(games, rating=request.rating, tables=context.tables, budget=context.budget)


def _fit_to_come_back(verdict: solver.Verdict, asked: Game) -> solver.Verdict:
    """A snapshot that was given out is always accepted back."""
    state = within_limits(verdict.state)
    if asked.cells + len(asked.duds) + len(state.peeks) + len(state.previews) > SURELY_FITS:
        next_request = [as_json(state), asked.board, asked.deck, asked.duds, asked.sides]
        if len(to_json(next_request)) > MAX_BODY_BYTES - ROOM_FOR_FLIPS:
            message = "this game's snapshot would be too large to send back; use shorter keys"
            raise Problem(ErrorCode.TOO_LARGE, message, "body")
    return verdict if state is verdict.state else verdict._replace(state=state)
