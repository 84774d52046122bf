"""How hard a board is, and how good and how lucky a player was."""

from typing import Annotated, NotRequired

from pydantic import Field

from memory_oracle.schemas.base import (
    Capacity,
    FailFast,
    Level,
    NotABool,
    PlainAnswer,
    Request,
    Whole,
)
from memory_oracle.schemas.games import GameWithBots, SetUpWithPlayers
from memory_solver import LeftOut, ParBasis
from memory_solver.simulation.results import MAX_SAMPLES


class ParRequest(SetUpWithPlayers):
    """The game is played alone, whatever `players` says."""

    level: Level = None
    m: Capacity = None
    samples: Annotated[int, Field(ge=0, le=MAX_SAMPLES), NotABool] = 0
    """How many games to send along, for a score that is not the number of attempts."""


class Percentile(PlainAnswer):
    percent: int
    attempts: int | None
    """The fewest that at least this share of games stays within. Null if too few finished."""


class Within(PlainAnswer):
    attempts: int
    chance: float
    """Of finishing within that many attempts."""


class Stars(PlainAnswer):
    stars: int
    attempts: int | None
    """The most that earn them. Null if too few games finished."""
    chance: float | None
    """Of finishing within that many."""


class ParAnswer(PlainAnswer):
    mean: float
    """Attempts. An unfinished game counts at the cap."""
    percentiles: list[Percentile]
    within: list[Within]
    basis: ParBasis
    games: int | None
    """How many were simulated. Null if the basis is `solved`."""
    ci95: float | None
    """Half the width of the simulated mean's 95% confidence interval."""
    unfinished: float
    """The share of games that reached the cap on attempts."""
    stars: list[Stars]
    """For three, two and one. The last is the move limit."""
    samples: NotRequired[list[str]]
    """Games, with a letter for each attempt: `+` matched, `-` missed on cards that were all new,
    and `x` missed with a card seen before. Fewer than were asked for if they are very long."""


class RatedGame(GameWithBots):
    player: Whole | None = None
    """The seat of the person who is rated. The default is the first without a bot."""

    @property
    def seat(self) -> int:
        people = set(range(self.players)) - {bot.player for bot in self.bots}
        return min(people, default=0) if self.player is None else self.player


class RateRequest(Request):
    cure_for_too_much = "send fewer games"

    games: Annotated[list[RatedGame], FailFast] = Field(default_factory=list)
    """Up to 200 games of one person, finished or not."""

    @property
    def least_steps(self) -> int:
        return sum(game.least_steps for game in self.games)


class _Rating(PlainAnswer):
    level: float | None
    """From 0 to 9: the level whose memory is like theirs. Null if nothing tested it."""
    low: float | None
    """With `high`, a 90% interval."""
    high: float | None
    chances: int
    """The attempts in which the cards to finish a match had been seen."""
    recalled: int
    """How many of those matched."""
    luck: float
    """At least 1. An honest player, however good, reaches x at most once in x times."""
    blind_matches: int
    """Never-seen cards that matched the face-up one."""
    blind_matches_expected: float
    """How many of those chance gives."""


class GameRating(_Rating):
    attempts: int
    """The player's own, since the game's `start`."""
    attempts_skipped: int
    """Further ones that were begun, and cut short by a `skip`."""
    finished: bool
    pairs_left: int
    """Above 0 in a finished game, if an `end` event cut it short."""
    left_out_of_luck: LeftOut | None
    """Why this game adds nothing to `luck`. Null if it counts."""


class RateAnswer(_Rating):
    """For all the games together."""

    games_left_out_of_luck: int
    games: list[GameRating]
