"""Simulations: what to play, and how it went."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

import memory_solver as solver
from memory_oracle.schemas.base import (
    Answer,
    Capacity,
    Level,
    NotABool,
    Request,
    Seed,
    any_spelling,
    is_none,
    refusal,
)
from memory_oracle.schemas.moves import Pairs
from memory_solver.models.pairs.specs import MAX_PAIRS
from memory_solver.simulation.matchup import MAX_GAMES


class Player(Request):
    strategy: Annotated[solver.Strategy, any_spelling(solver.Strategy)] | None = None
    """The default is `margin`. A player with a `level` has none."""
    m: Capacity = None
    sigma: Annotated[int, Field(ge=0, le=MAX_PAIRS), NotABool] = 0
    """Each turn the capacity is drawn within this of M, and is at least 2."""
    decay: Annotated[float, Field(ge=0, le=1), NotABool] = 0.0
    """Each turn every remembered card is forgotten with this chance."""
    # Left out when unset, since a simulation's id is made from its request.
    level: Annotated[Level, Field(exclude_if=is_none)] = None

    @model_validator(mode="after")
    def _one_way_of_playing(self) -> Self:
        if self.level is not None and self.strategy:
            raise refusal("a level has its own strategy; give one of them", "level")
        if self.level is None and not self.strategy:
            object.__setattr__(self, "strategy", solver.Strategy.MARGIN)
        return self

    def for_solver(self) -> solver.Player:
        strategy = self.strategy or solver.Strategy.MARGIN
        return solver.Player(strategy, self.m, self.sigma, self.decay, self.level)


class SimulationRequest(Request):
    n: Pairs
    games: Annotated[int, Field(ge=1, le=MAX_GAMES), NotABool] = 10_000
    seed: Seed = 0
    players: Annotated[
        list[Player], Field(fail_fast=True, json_schema_extra={"minItems": 2, "maxItems": 2})
    ]
    """The first player starts."""

    def for_solver(self) -> solver.Matchup:
        players: Any = [player.for_solver() for player in self.players]
        matchup = solver.Matchup(self.n, players, self.seed)
        matchup.check_games(self.games)
        return matchup


class SimulationLookup(Request):
    id: str
    """As given when the simulation was created."""


class Margin(Answer):
    mean: float
    ci95: float | None
    """Half the width of the 95% confidence interval. Null for a single game."""


class Shares(Answer):
    wins: list[float]
    draws: float
    """Level scores, however the game ended."""
    stalemates: float
    """Games that ended on two passes in a row, whatever the score."""


class SimulationResult(Shares):
    games: int
    margin: Margin
    """The first player's pairs minus the second's."""
    ci95: Shares
    """Half-widths for the shares."""
    cut_off: int
    """Games stopped at 10 n² + 1000 attempts. They count at their standing score."""

    @classmethod
    def of(cls, tally: solver.Tally) -> "SimulationResult":
        counts = (tally.first_wins, tally.second_wins, tally.draws, tally.stalemates)
        shares, intervals = (
            {"wins": [first, second], "draws": draws, "stalemates": stalemates}
            for first, second, draws, stalemates in zip(*map(tally.share, counts), strict=True)
        )
        totals = {"games": tally.games, "margin": tally.margin._asdict(), "cut_off": tally.cut_off}
        return cls.model_validate(shares | totals | {"ci95": intervals})


class Simulation(Answer):
    id: str
    status: Literal["queued", "running", "done", "failed"]
    progress: float
    """The share of the games that have been played, from 0 to 1."""
    detail: str | None = None
    """Why it failed, or why it is not moving."""
    request: SimulationRequest
    result: SimulationResult | None = None
