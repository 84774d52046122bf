"""The operations that take a game document."""

from typing import Any

from memory_oracle.operations.operation import Context, Effort, Operation
from memory_oracle.schemas.advice import (
    AdviseAnswer,
    AdviseRequest,
    ReviewAnswer,
    ReviewRequest,
    opponent_for_solver,
)
from memory_oracle.schemas.games import Game, ValidateAnswer, ValidateRequest, verdict_answer
from memory_oracle.schemas.play import PlayAnswer, PlayRequest
from memory_oracle.schemas.snapshots import known_cards
from memory_solver import Flip, advise, play, review, validate

QUICK_STEPS = 400
"""About a millisecond: 52 cards and a long game on them."""


def _effort(game: Game) -> Effort:
    # After a stray flip, a best reply may have to search beyond its table.
    return Effort.HEAVY if game.steps > QUICK_STEPS or game.describes_opponents else Effort.QUICK


def _validate(request: ValidateRequest, _: Context) -> ValidateAnswer:
    return verdict_answer(validate(request.for_solver(), request.turn))


def _advise(request: AdviseRequest, context: Context) -> Any:
    advice = advise(
        request.for_solver(),
        request.m,
        request.objective,
        level=request.level,
        passing=request.passing,
        opponent=opponent_for_solver(request.opponent),
        seed=request.seed,
        tables=context.tables,
    )
    return advice._asdict() | {"memory": known_cards(advice.memory)}


def _play(request: PlayRequest, context: Context) -> Any:
    verdict, flips = play(
        request.for_solver(),
        [bot.for_solver() for bot in request.bots],
        request.turn,
        seed=request.seed,
        tables=context.tables,
        checkpoint=context.checkpoint,
    )
    return {**verdict_answer(verdict), "played": [flip._asdict() for flip in flips]}


def _review(request: ReviewRequest, context: Context) -> Any:
    found = review(
        request.for_solver(),
        request.m,
        request.objective,
        opponent=opponent_for_solver(request.opponent),
        tables=context.tables,
        checkpoint=context.checkpoint,
    )
    places = (index for index, action in enumerate(request.flips) if isinstance(action, int | Flip))
    return {
        "objective": found.objective,
        "flips": [
            {"index": at, **flip._asdict()} for at, flip in zip(places, found.flips, strict=True)
        ],
        "totals": [total._asdict() for total in found.totals],
    }


VALIDATE = Operation("validate", ValidateRequest, ValidateAnswer, _validate, _effort)
ADVISE = Operation("advise", AdviseRequest, AdviseAnswer, _advise, _effort)
PLAY = Operation("play", PlayRequest, PlayAnswer, _play, _effort)
REVIEW = Operation("review", ReviewRequest, ReviewAnswer, _review, lambda _: Effort.HEAVY)
