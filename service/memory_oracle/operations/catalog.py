"""The one list of operations. REST, its reference and gRPC are all made from it."""

from typing import Any

import memory_solver as solver
from memory_oracle.operations import games, moves
from memory_oracle.operations.operation import Operation
from memory_oracle.schemas.moves import MoveAnswer, MoveRequest, TableAnswer, TableRequest
from memory_oracle.schemas.questions import (
    AdviseRequest,
    ForecastRequest,
    ParRequest,
    PlayRequest,
    RateRequest,
    ReviewRequest,
    ValidateRequest,
)
from memory_oracle.schemas.simulations import Simulation, SimulationLookup, SimulationRequest

_SIX_CARDS = {"board": list("abcabc")}
_RATING = {"level": 6.1, "low": 4.9, "high": 7.2}
_NINES = {
    "match": "rank",
    "size": 52,
    "flips": [{"position": at, "card": card} for at, card in enumerate(["9H", "5C", "9S", "KD"])],
}

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    PLAY := Operation(
        name="play",
        summary="Referee a game, then play for its bots until a person is on",
        path="/v1/play",
        rpc="Play",
        request=PlayRequest,
        answer=solver.Played,
        run=games.play,
        examples={
            "Against a level 4 bot": _SIX_CARDS
            | {"flips": [0, 1], "bots": [{"player": 1, "level": 4}], "seed": 7}
        },
    ),
    FORECAST := Operation(
        name="forecast",
        summary="Who will win, and in how many attempts, between players who forget",
        path="/v1/forecast",
        rpc="Forecast",
        request=ForecastRequest,
        answer=solver.Forecast,
        run=games.forecast,
        examples={
            "Two people": _SIX_CARDS | {"flips": [0, 1, 3, 2], "levels": [4, 6]},
            "A bot to beat three times in four": {
                "size": 24,
                "levels": [6, None],
                "bots": [{"player": 1, "level": 4}],
                "aim": 0.75,
            },
        },
    ),
    PAR := Operation(
        name="par",
        summary="How many attempts a board takes, for a player alone",
        path="/v1/par",
        rpc="Par",
        request=ParRequest,
        answer=solver.Par,
        run=games.par,
        examples={
            "Best play on 8 pairs": {"size": 16},
            "Level 6": {"size": 16, "level": 6},
            "A person": {"size": 16, "rating": _RATING},
        },
    ),
    RATE := Operation(
        name="rate",
        summary="A player's rating and their luck, from their games",
        path="/v1/rate",
        rpc="Rate",
        request=RateRequest,
        answer=solver.Rated,
        run=games.rate,
        examples={
            "One game": {"games": [_SIX_CARDS | {"players": 1, "flips": [0, 1, 3, 0, 2, 5]}]},
            "A count of attempts, after earlier games": {
                "rating": _RATING,
                "games": [{"size": 16, "players": 1, "attempts": 19}],
            },
        },
    ),
    MOVE := Operation(
        name="move",
        summary="The best move in a position of plain pairs",
        method="GET",
        path="/v1/move",
        rpc="GetMove",
        request=MoveRequest,
        answer=MoveAnswer,
        run=moves.move,
        examples={"26 pairs": {"n": 26, "k": 5, "M": 7}},
        cacheable=True,
    ),
    Operation(
        name="table",
        summary="The best move and value of every position up to n pairs",
        method="GET",
        path="/v1/table",
        rpc="GetTable",
        request=TableRequest,
        answer=TableAnswer,
        run=moves.table,
        examples={"8 pairs": {"n": 8, "M": 7}},
        cacheable=True,
        as_csv=TableAnswer.csv,
    ),
    VALIDATE := Operation(
        name="validate",
        summary="Whether a game's flips, and a claimed turn, are legal",
        path="/v1/validate",
        rpc="Validate",
        request=ValidateRequest,
        answer=solver.Verdict,
        run=games.validate,
        examples={
            "A third card": {"board": list("abab"), "turn": [0, 1, 2]},
            "Playing cards, deal unknown": _NINES,
        },
    ),
    ADVISE := Operation(
        name="advise",
        summary="The next card to turn",
        path="/v1/advise",
        rpc="Advise",
        request=AdviseRequest,
        answer=solver.Advice,
        run=games.advise,
        examples={
            "Picture pairs": _SIX_CARDS | {"flips": [0, 1], "M": 7, "seed": 1},
            "The standard deck": _NINES | {"M": 7, "seed": 1},
        },
    ),
    REVIEW := Operation(
        name="review",
        summary="What each mistake cost",
        path="/v1/review",
        rpc="Review",
        request=ReviewRequest,
        answer=solver.Review,
        run=games.review,
        examples={"An overlooked pair": _SIX_CARDS | {"flips": [0, 1, 3, 2], "M": 7}},
    ),
    Operation(
        name="create_simulation",
        summary="Start many games, under any rules and between any players",
        path="/v1/simulations",
        rpc="CreateSimulation",
        request=SimulationRequest,
        answer=Simulation,
        run=lambda request, simulations: simulations.create(request),
        examples={
            "The right table against the wrong one": {
                "n": 36,
                "games": 100_000,
                "seed": 1,
                "players": [{"strategy": "margin", "M": 7}, {"strategy": "zwick", "M": 7}],
            }
        },
        creates=True,
        uses_the_store=True,
    ),
    Operation(
        name="get_simulation",
        summary="A simulation's progress and result",
        method="GET",
        path="/v1/simulations/{id}",
        rpc="GetSimulation",
        request=SimulationLookup,
        answer=Simulation,
        run=lambda request, simulations: simulations.get(request.id),
        uses_the_store=True,
    ),
)
