"""How many attempts a board takes, for a player alone."""

from copy import copy

from memory_solver.analysis.par_spec import Par, ParSpec, par_of_a_rating
from memory_solver.budget import Budget
from memory_solver.errors import InputError, whole
from memory_solver.game.document import Game
from memory_solver.game.replay import set_up_of
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.players.style import Style
from memory_solver.rating.rating import Rating, read_rating
from memory_solver.simulation.results import MAX_SAMPLES

MAX_CARDS = 200


def par(
    game: Game,
    capacity: int | None = None,
    *,
    level: float | None = None,
    rating: Rating | None = None,
    preview: bool = False,
    samples: int | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Par:
    """The distribution of attempts on a fresh board of this make-up, whatever `players` says.

    >>> found = par(Game(size=16))
    >>> round(found.mean, 2), found.percentiles[6]
    (12.39, Percentile(percent=50, attempts=12))

    Give one of `capacity`, `level` and a person's `rating`, whose doubt the chances allow for. With
    none it is best play with perfect recall. With `preview`, every card is shown before the first
    turn. `samples` asks for that many games, to score in your own way. Within a release, the answer
    is always the same.
    """
    game = game.with_arguments(M=capacity, level=level, rating=rating, samples=samples)
    style, set_up = Style.of(game.level, game.M), set_up_of(game, preview=preview)
    if set_up.cards > MAX_CARDS:
        message = f"{set_up.cards} cards are too many for a par; give at most {MAX_CARDS}"
        raise InputError(game.deal_field, message)
    if not 0 <= (samples := whole(game.samples or 0, "samples")) <= MAX_SAMPLES:
        raise InputError("samples", f"{samples} is out of range; give at most {MAX_SAMPLES}")
    if game.rating is not None:
        if game.level is not None or game.M is not None:
            other = "M" if game.level is None else "level"
            raise InputError(
                "rating", f"rating and {other} both set the strength; give one of them"
            )
        rating = read_rating(game.rating, "rating")
        return par_of_a_rating(set_up, rating, samples, tables, budget or Budget())
    if game.level is None and game.M is None and any(game.ratings or ()):
        raise InputError("ratings", "a par is for one player; give theirs as rating")
    # The lists are copied, since the next caller gets the same par.
    return Par._make(map(copy, tables(ParSpec.of(set_up, style, samples))))
