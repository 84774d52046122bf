"""A simulation as it is stored. Every later release must read it, so it is not the API's answer.

A change that an older release would misread needs a new `format`.
"""

from typing import Literal

from pydantic import BaseModel, Field

from memory_oracle.schemas.base import is_none
from memory_oracle.schemas.simulations import Simulation


class _Stored(BaseModel, extra="forbid"):
    pass


class _Player(_Stored):
    strategy: str | None
    M: int | None
    sigma: int
    decay: float
    level: float | None = Field(default=None, exclude_if=is_none)


class _Request(_Stored):
    n: int
    games: int
    seed: int
    players: list[_Player]


class _Estimate(_Stored):
    mean: float
    ci95: float | None


class _Shares(_Stored):
    wins: list[float]
    draws: float
    stalemates: float


class _Result(_Shares):
    games: int
    margin: _Estimate
    ci95: _Shares
    cut_off: int


class _Simulation(_Stored):
    id: str
    status: Literal["queued", "running", "done", "failed"]
    progress: float
    detail: str | None
    request: _Request
    result: _Result | None


class _Record(_Stored):
    format: Literal[1, 2]
    """Format 2 adds a player's level, and is written only for a simulation that has one."""
    simulation: _Simulation


def encode_record(simulation: Simulation) -> bytes:
    stored = _Simulation.model_validate(simulation.model_dump())
    has_level = any(player.level is not None for player in stored.request.players)
    return _Record(format=2 if has_level else 1, simulation=stored).model_dump_json().encode()


def decode_record(payload: bytes) -> Simulation:
    """Raises ValueError for a format that this release does not know."""
    return Simulation.model_validate(_Record.model_validate_json(payload).simulation.model_dump())
