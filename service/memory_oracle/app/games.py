"""The operations that take a game document."""

from memory_oracle.app.operation import Context, Effort, Operation
from memory_oracle.schemas.advice import AdviseAnswer, AdviseRequest, ReviewAnswer, ReviewRequest
from memory_oracle.schemas.games import (
    Game,
    Snapshot,
    ValidateAnswer,
    ValidateRequest,
    flips_for_solver,
)
from memory_solver import advise, review, validate

QUICK_STEPS = 800


def _effort(game: Game) -> Effort:
    return Effort.QUICK if game.steps <= QUICK_STEPS else Effort.HEAVY


def _validate(request: ValidateRequest, _: Context) -> ValidateAnswer:
    verdict = validate(request.for_solver(), flips_for_solver(request.turn))
    fields = verdict._asdict() | {"legal": verdict.legal, "state": Snapshot.of(verdict.state)}
    return ValidateAnswer.model_validate(fields, from_attributes=True)


def _advise(request: AdviseRequest, context: Context) -> AdviseAnswer:
    advice = advise(
        request.for_solver(),
        request.m,
        request.objective,
        passing=request.passing,
        seed=request.seed,
        tables=context.tables,
    )
    return AdviseAnswer.model_validate(advice, from_attributes=True)


def _review(request: ReviewRequest, context: Context) -> ReviewAnswer:
    found = review(
        request.for_solver(),
        request.m,
        request.objective,
        tables=context.tables,
        checkpoint=context.checkpoint,
    )
    return ReviewAnswer.model_validate(found, from_attributes=True)


VALIDATE = Operation("validate", ValidateRequest, ValidateAnswer, _validate, _effort)
ADVISE = Operation("advise", AdviseRequest, AdviseAnswer, _advise, _effort)
REVIEW = Operation("review", ReviewRequest, ReviewAnswer, _review, lambda _: Effort.HEAVY)
