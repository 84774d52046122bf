"""Which URL leads to which operation, with the examples that the reference shows."""

from dataclasses import dataclass, field
from typing import Any

from memory_oracle.operations.games import ADVISE, PLAY, REVIEW, VALIDATE
from memory_oracle.operations.moves import MOVE, TABLE
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.simulations import CREATE_SIMULATION, GET_SIMULATION


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    operation: Operation[Any, Any]
    summary: str
    examples: dict[str, dict[str, Any]] = field(default_factory=dict)
    cacheable: bool = False
    offers_csv: bool = False
    creates: bool = False
    """The answer is a 202, with the address at which to watch what was started."""


_NINES = [
    {"position": 0, "card": "9H"},
    {"position": 1, "card": "5C"},
    {"position": 2, "card": "9S"},
    {"position": 3, "card": "KD"},
]

MOVE_ROUTE = Route(
    "GET",
    "/v1/move",
    MOVE,
    "The best move in a position of the pair deck",
    {"26 pairs": {"n": 26, "k": 5, "M": 7}},
    cacheable=True,
)
ROUTES = (
    Route(
        "POST",
        "/v1/play",
        PLAY,
        "Referee a game, then play for its bots until a person is on",
        {
            "Against a level 4 bot": {
                "board": list("abcabc"),
                "flips": [0, 1],
                "bots": [{"player": 1, "level": 4}],
                "seed": 7,
            }
        },
    ),
    MOVE_ROUTE,
    Route(
        "GET",
        "/v1/table",
        TABLE,
        "The best move and value of every position up to n pairs",
        {"8 pairs": {"n": 8, "M": 7}},
        cacheable=True,
        offers_csv=True,
    ),
    Route(
        "POST",
        "/v1/validate",
        VALIDATE,
        "Whether a game's flips, and a claimed turn, are legal",
        {
            "A third card": {"board": ["a", "b", "a", "b"], "turn": [0, 1, 2]},
            "Playing cards, deal unknown": {"match": "rank", "size": 52, "flips": _NINES},
        },
    ),
    Route(
        "POST",
        "/v1/advise",
        ADVISE,
        "The next card to turn",
        {
            "Picture pairs": {"board": list("abcabc"), "flips": [0, 1], "M": 7, "seed": 1},
            "The standard deck": {"match": "rank", "size": 52, "flips": _NINES, "M": 7, "seed": 1},
        },
    ),
    Route(
        "POST",
        "/v1/review",
        REVIEW,
        "What each flip cost against best play",
        {"An overlooked pair": {"board": list("abcabc"), "flips": [0, 1, 3, 2], "M": 7}},
    ),
    Route(
        "POST",
        "/v1/simulations",
        CREATE_SIMULATION,
        "Start many games between two players",
        {
            "The right table against the wrong one": {
                "n": 36,
                "games": 100_000,
                "seed": 1,
                "players": [{"strategy": "margin", "M": 7}, {"strategy": "zwick", "M": 7}],
            }
        },
        creates=True,
    ),
    Route("GET", "/v1/simulations/{id}", GET_SIMULATION, "A simulation's progress and result"),
)
