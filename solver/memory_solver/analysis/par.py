"""How many attempts a board takes, for a player alone."""

from enum import StrEnum
from typing import NamedTuple

from memory_solver.analysis.par_tables import par_spec
from memory_solver.analysis.solvers import solved
from memory_solver.errors import InputError
from memory_solver.game.document import Game
from memory_solver.models.tables import Tables
from memory_solver.players.style import Style
from memory_solver.simulation.attempts import Attempts, Percentile, Stars, Within
from memory_solver.simulation.setup import SetUp

MAX_CARDS = 200


class ParBasis(StrEnum):
    SOLVED = "solved"
    SIMULATED = "simulated"


class Par(NamedTuple):
    mean: float
    percentiles: list[Percentile]
    within: list[Within]
    basis: ParBasis
    games: int | None
    """How many were simulated. None if the basis is solved."""
    ci95: float | None
    unfinished: float
    """The share of games that reached the cap on attempts. In the mean they count at the cap."""
    stars: list[Stars]
    """For three, two and one. The last is the move limit."""


def par(
    game: Game,
    capacity: int | None = None,
    *,
    level: float | None = None,
    preview: bool = False,
    tables: Tables = solved,
) -> Par:
    """The distribution of attempts on a fresh board of this make-up, whatever `players` says.

    >>> found = par(Game(size=16))
    >>> round(found.mean, 2), found.percentiles[6]
    (12.39, Percentile(percent=50, attempts=12))

    With neither `capacity` nor `level` it is best play with perfect recall. With `preview`, every
    card is shown before the first turn. Within a release, the answer is always the same.
    """
    style, set_up = Style(level, capacity).checked(), SetUp.of(game, preview=preview)
    if set_up.cards > MAX_CARDS:
        message = f"{set_up.cards} cards are too many for a par; give at most {MAX_CARDS}"
        raise InputError("size" if game.board is None else "board", message)
    table = tables(par_spec(set_up, style))
    games, cut_off, *counts = table.positions.tolist()
    weights = dict(zip(counts, table.values.tolist(), strict=True))
    attempts = Attempts.of(weights, games or None, cut_off)
    return Par(
        attempts.mean,
        attempts.percentiles,
        attempts.within,
        ParBasis.SIMULATED if games else ParBasis.SOLVED,
        games or None,
        attempts.ci95,
        cut_off / (games or 1),
        attempts.stars,
    )
