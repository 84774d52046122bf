"""A simulation as it is stored. Every later release must read it, so it is not the API's answer.

A change that an older release would misread needs a new `format`.
"""

from typing import Literal

from pydantic import BaseModel

from memory_oracle.schemas.simulations import Simulation


class _Stored(BaseModel):
    """Only the fields that were set are written."""


class _Player(_Stored):
    strategy: str | None
    M: int | None
    sigma: int
    decay: float
    level: float | None = None


class _Request(_Stored):
    n: int
    games: int
    seed: int
    players: list[_Player]
    match: str | None = None
    board: list[str] | None = None
    size: int | None = None
    columns: int | None = None
    packs: int = 1
    extra_turn: bool = True
    reveal_ms: int | None = None
    group_size: int = 2
    turn_all: bool = False
    sides: list[int] | None = None
    duds: list[str] = []
    jokers: bool = False
    preview: bool = False


class _Estimate(_Stored):
    mean: float
    ci95: float | None


class _Shares(_Stored):
    wins: list[float]
    draws: float
    stalemates: float


class _Percentile(_Stored):
    percent: int
    attempts: int | None


class _Attempts(_Stored):
    mean: float
    percentiles: list[_Percentile]


class _Result(_Shares):
    games: int
    margin: _Estimate
    ci95: _Shares
    cut_off: int
    # Optional in every format: a release that does not know them passes over them.
    scores: list[float] = []
    attempts: _Attempts | None = None


class _Simulation(_Stored):
    id: str
    status: Literal["queued", "running", "done", "failed"]
    progress: float
    detail: str | None
    request: _Request
    result: _Result | None


class _Record(_Stored):
    format: Literal[1, 2, 3]
    """2 adds a player's level, and 3 a set-up and any number of players. The lowest that will do
    is written."""
    simulation: _Simulation


def encode_record(simulation: Simulation) -> bytes:
    stored = _Simulation.model_validate(simulation.model_dump())
    players = stored.request.players
    has_level = any(player.level is not None for player in players)
    is_classic = simulation.request.is_the_pair_deck and len(players) == 2
    record = _Record(format=(2 if has_level else 1) if is_classic else 3, simulation=stored)
    return record.model_dump_json(exclude_unset=True).encode()


def decode_record(payload: bytes) -> Simulation:
    """Raises ValueError for a format that this release does not know."""
    return Simulation.model_validate(_Record.model_validate_json(payload).simulation.model_dump())
