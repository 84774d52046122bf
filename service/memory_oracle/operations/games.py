"""The operations that take a game document."""

from typing import Any

import memory_solver as solver
from memory_oracle.operations.operation import Context
from memory_oracle.schemas.advice import AdviseRequest, ReviewRequest
from memory_oracle.schemas.games import ValidateAnswer, ValidateRequest, verdict_answer
from memory_oracle.schemas.play import PlayRequest
from memory_oracle.schemas.snapshots import known_cards
from memory_solver.game.events import is_flip


def validate(request: ValidateRequest, _: Context) -> ValidateAnswer:
    return verdict_answer(solver.validate(request.for_solver()), request)


def advise(request: AdviseRequest, context: Context) -> Any:
    advice = solver.advise(
        request.for_solver(),
        **request.style(),
        seed=request.seed,
        tables=context.tables,
        budget=context.budget,
    )
    return advice._asdict() | {"memory": known_cards(advice.memory)}


def play(request: PlayRequest, context: Context) -> Any:
    game, bots = request.for_solver(), [bot.for_solver() for bot in request.bots]
    verdict, flips = solver.play(
        game, bots, seed=request.seed, tables=context.tables, budget=context.budget
    )
    return {**verdict_answer(verdict, request), "played": [flip._asdict() for flip in flips]}


def review(request: ReviewRequest, context: Context) -> Any:
    found = solver.review(
        request.for_solver(), **request.style(), tables=context.tables, budget=context.budget
    )
    places = (at for at, action in enumerate(request.flips + request.turn) if is_flip(action))
    return {
        "objective": found.objective,
        "flips": [
            {"index": at, **flip._asdict()} for at, flip in zip(places, found.flips, strict=True)
        ],
        "totals": [total._asdict() for total in found.totals],
    }
