"""The operations `par` and `rate`."""

from typing import Any

import memory_solver as solver
from memory_oracle.operations.operation import Context
from memory_oracle.schemas.solo import ParRequest, RateRequest


def par(request: ParRequest, context: Context) -> Any:
    found = solver.par(
        request.for_solver(),
        request.m,
        level=request.level,
        samples=request.samples,
        tables=context.tables,
    )
    answer = found._asdict()
    if found.samples is None:
        del answer["samples"]
    return answer | {
        "percentiles": [each._asdict() for each in found.percentiles],
        "within": [each._asdict() for each in found.within],
        "stars": [each._asdict() for each in found.stars],
    }


def rate(request: RateRequest, context: Context) -> Any:
    games, seats = [g.for_solver() for g in request.games], [g.seat for g in request.games]
    rating = solver.rate(games, seats, budget=context.budget)
    return rating._asdict() | {"games": [game._asdict() for game in rating.games]}
