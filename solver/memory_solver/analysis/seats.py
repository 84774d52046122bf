"""Who plays in each seat of a game: a bot, a person of a known level, or one with a rating."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memory_solver.errors import InputError, required
from memory_solver.game.document import Game
from memory_solver.game.events import Action, Cell
from memory_solver.game.replay import Replay
from memory_solver.game.state import GameState
from memory_solver.game.written import Written, given_fields
from memory_solver.models.objective import Objective
from memory_solver.models.to_solve import Opponent
from memory_solver.players.style import Passing, Style, check_level
from memory_solver.rating.rating import Rating, read_rating


@dataclass(frozen=True)
class Bot:
    """Who plays for `player`: a `level`, or `capacity`, `objective`, `passing` and `opponent`."""

    player: int
    level: float | None = None
    capacity: int | None = None
    objective: Objective | None = None
    passing: Passing = Passing.ONCE
    opponent: Opponent | None = None


class Seats(NamedTuple):
    """Each is by seat. Someone new is in none."""

    bots: dict[int, Style]
    levels: dict[int, Style]
    """The people whose level is certain."""
    ratings: dict[int, Rating]


def replay_of(game: Game, turn: Sequence[Action | Cell] = (), *, timed: bool = False) -> Replay:
    """For an operation that needs no seats. It checks them, so that a fault shows at once."""
    replay = Replay(game, turn, timed=timed)
    if game.levels or game.ratings:
        seats_of(game, replay.state)
    return replay


def style_asked_for(game: Game) -> Style:
    """The player who is to advise, or to judge."""
    return Style.of(game.level, game.M, game.objective, game.passing, game.opponent)


def seats_of(game: Game, state: GameState) -> Seats:
    seats = Seats(_bots(game.bots, state), {}, {})
    for seat, level in _one_for_each_seat(game.levels, "levels", state):
        check_level(level, field=(field := f"levels[{seat}]"))
        if seat in seats.bots:
            cure = "put null here, and give the bot its level"
            raise InputError(field, f"player {seat} has a bot; {cure}")
        seats.levels[seat] = Style.of(level)
    for seat, given in _one_for_each_seat(game.ratings, "ratings", state):
        if (rating := read_rating(given, field := f"ratings[{seat}]")).level is None:
            continue
        if seat in seats.bots:
            raise InputError(field, f"player {seat} has a bot; put null here, or leave the bot out")
        if seat in seats.levels:
            cure = f"put null in levels[{seat}], or here if that level is certain"
            raise InputError(field, f"player {seat} has both a rating and a level; {cure}")
        seats.ratings[seat] = rating
    return seats


def _bots(bots: Sequence[Bot | Written], state: GameState) -> dict[int, Style]:
    styles: dict[int, Style] = {}
    for index, given in enumerate(bots):
        try:
            bot = _read_bot(given) if isinstance(given, Mapping) else given
            if (seat := state.rules.seat(bot.player)) in styles:
                raise InputError("player", f"player {seat} has a bot already; give one for each")
            styles[seat] = Style.of(
                bot.level, bot.capacity, bot.objective, bot.passing, bot.opponent
            )
            styles[seat].check_fits(state)
        except InputError as error:
            raise error.within(f"bots[{index}]") from None
    return styles


def _read_bot(written: Written) -> Bot:
    given = given_fields(written, ("player", "level", "M", "objective", "passing", "opponent"))
    required(given, "player")
    return Bot(capacity=given.pop("M", None), **given)


def _one_for_each_seat(
    entries: Sequence[Any] | None, field: str, state: GameState
) -> list[tuple[int, Any]]:
    """Those that are not None, with their seats."""
    if entries and len(entries) != (players := state.rules.players):
        cure = "give one for each seat, with null for a bot or a stranger"
        raise InputError(field, f"there are {len(entries)} for {players} player(s); {cure}")
    return [(seat, entry) for seat, entry in enumerate(entries or ()) if entry is not None]
