"""Simulations: what to play, and how it went.

A result is also a stored record that later releases must read. So unlike other answers it is
spelled out here, and does not follow the library's types when those change.
"""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, WithJsonSchema, model_validator

import memory_solver as solver
from memory_oracle.schemas.answers import as_json, described
from memory_oracle.schemas.base import (
    Answer,
    Capacity,
    Level,
    NoBoolAsFloat,
    NotABool,
    Request,
    Seed,
    any_spelling,
    is_none,
    refusal,
)
from memory_oracle.schemas.cards import flattened
from memory_oracle.schemas.games import SetUp
from memory_oracle.schemas.moves import Pairs
from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.models.pairs.model import MAX_PAIRS
from memory_solver.simulation.matchup import MAX_GAMES


class Player(Request):
    strategy: Annotated[solver.Strategy, any_spelling(solver.Strategy)] | None = None
    """The default is `margin`. A player with a `level` has none."""
    m: Capacity = None
    sigma: Annotated[int, Field(ge=0, le=MAX_PAIRS), NotABool] = 0
    """For each of their turns the capacity is drawn within this of M, and is at least 2."""
    decay: Annotated[float, Field(ge=0, le=1), NoBoolAsFloat] = 0.0
    """As each turn starts, anyone's, every remembered card is forgotten with this chance."""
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


class SimulationRequest(SetUp):
    n: Annotated[Pairs | None, WithJsonSchema({"type": "integer"}, mode="serialization")] = None
    """Instead of `board`, `deck` or `size`: the pairs, or larger groups, on the table."""
    games: Annotated[int, Field(ge=1, le=MAX_GAMES), NotABool] = 10_000
    seed: Seed = 0
    players: Annotated[
        list[Player],
        Field(fail_fast=True, json_schema_extra={"minItems": 1, "maxItems": MAX_PLAYERS}),
    ]
    """In turn order."""

    def matchup(self) -> solver.Matchup:
        players = tuple(player.for_solver() for player in self.players)
        game = solver.Game(**{name: getattr(self, name) for name in SetUp.model_fields})
        if self.board is None and self.deck is None and self.size is None:
            if self.n is None:
                raise solver.InputError("n", "this field is required; add it, or give the cards")
            if self.is_plain_pairs:
                return solver.Matchup(self.n, players, self.seed)
            if not 1 <= self.n <= MAX_PAIRS:
                raise solver.InputError("n", f"{self.n} is out of range; give 1 to {MAX_PAIRS}")
            game = replace(game, size=self.n * self.group_size + len(self.duds))
        try:
            matchup = solver.Matchup.on(game, players, self.seed)
        except solver.InputError as error:
            if error.field != "size" or self.size is not None:
                raise
            field = "n" if game.deal_field == "size" else game.deal_field
            raise type(error)(field, error.message) from None
        if self.n not in (None, matchup.n):
            raise solver.InputError("n", f"this board makes {matchup.n} matches; leave n out")
        return matchup

    @property
    def is_plain_pairs(self) -> bool:
        return self.model_dump().keys() == {"n", "games", "seed", "players"}

    def checked(self) -> "SimulationRequest":
        """Within the limits, and in the one form that every transport can echo."""
        matchup = self.matchup()
        matchup.check_games(self.games)
        board = self.board and ["" if face is None else str(face) for face in flattened(self.board)]
        sides = self.sides and [side or 0 for side in flattened(self.sides)]
        return self.model_copy(update={"n": matchup.n, "board": board, "sides": sides})


class SimulationLookup(Request):
    id: str
    """As given when the simulation was created."""


class Margin(Answer):
    mean: float | None
    ci95: float | None
    """Half the width of the 95% confidence interval. Null for a single game."""


class Shares(Answer):
    wins: list[float] | None
    """For each seat, the games in which it alone had the top score."""
    draws: float | None
    """A shared top score, however the game ended."""
    stalemates: float | None
    """Games that ended on two passes in a row, whatever the score."""


class Attempts(Answer):
    """In a game, by all seats together."""

    mean: float | None
    percentiles: list[described(solver.Percentile)]  # type: ignore[valid-type]


class SimulationResult(Shares):
    games: int
    margin: Margin
    """The first seat's groups, minus the mean of the others'."""
    ci95: Shares
    """Half-widths for the shares."""
    cut_off: int
    """Games stopped at the cap on attempts. A mean or a share that they would move beyond its
    interval is null."""
    # A result that an older release stored has neither of these.
    scores: list[float] | None = Field(default=[], exclude_if=lambda scores: scores == [])
    """Each seat's mean groups."""
    attempts: Attempts | None = Field(default=None, exclude_if=is_none)

    @classmethod
    def of(cls, results: solver.Results) -> "SimulationResult":
        counts = (*results.wins, results.draws, results.stalemates)
        shares, intervals = (
            {"wins": wins, "draws": draws, "stalemates": stalemates}
            for *wins, draws, stalemates in zip(*map(results.share, counts), strict=True)
        )
        if results.is_cut_short:
            shares = intervals = dict.fromkeys(shares)
        attempts = results.attempts
        percentiles = list(map(as_json, attempts.percentiles))
        return cls.model_validate(
            shares
            | {
                "games": results.games,
                "margin": results.margin._asdict(),
                "ci95": intervals,
                "cut_off": results.cut_off,
                "scores": None if results.is_cut_short else results.scores,
                "attempts": {"mean": attempts.mean, "percentiles": percentiles},
            }
        )


class Simulation(Answer):
    id: str
    status: Literal["queued", "running", "done", "failed"]
    progress: float
    """The share of the games that have been played, from 0 to 1."""
    detail: str | None = None
    """Why it failed, or why it is not moving."""
    request: SimulationRequest
    result: SimulationResult | None = None
