"""Who plays in each seat of a game: a bot, a person of a known level, or one with a rating."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass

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


def replay_of(game: Game, turn: Sequence[Action | Cell] = (), *, timed: bool = False) -> Replay:
    """Every operation checks `levels` and `ratings`, so that a fault shows at the first call."""
    replay = Replay(game, turn, timed=timed)
    if game.levels:
        _check_levels(game, replay.state)
    if game.ratings:
        ratings_by_seat(game, replay.state)
    return replay


def style_asked_for(game: Game) -> Style:
    """The player who is to advise, or to judge."""
    return Style.of(game.level, game.M, game.objective, game.passing, game.opponent)


def bots_by_seat(bots: Sequence[Bot | Written], state: GameState) -> dict[int, Style]:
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


def known_styles(game: Game, state: GameState) -> dict[int, Style]:
    """By seat, as `bots` and `levels` describe them. Anyone else has no entry."""
    levels = enumerate(game.levels or ())
    people = {seat: Style.of(level) for seat, level in levels if level is not None}
    return people | bots_by_seat(game.bots, state)


def ratings_by_seat(game: Game, state: GameState) -> dict[int, Rating]:
    """Someone new has no entry."""
    if not game.ratings:
        return {}
    _check_one_for_each_seat(game.ratings, "ratings", state)
    ratings, bots = {}, bots_by_seat(game.bots, state)
    for seat, given in enumerate(game.ratings):
        field = f"ratings[{seat}]"
        if given is None or (rating := read_rating(given, field)).level is None:
            continue
        if seat in bots:
            raise InputError(field, f"player {seat} has a bot; put null here, or leave the bot out")
        if game.levels and game.levels[seat] is not None:
            cure = f"put null in levels[{seat}], or here if that level is certain"
            raise InputError(field, f"player {seat} has both a rating and a level; {cure}")
        ratings[seat] = rating
    return ratings


def _read_bot(written: Written) -> Bot:
    given = given_fields(written, ("player", "level", "M", "objective", "passing", "opponent"))
    required(given, "player")
    return Bot(capacity=given.pop("M", None), **given)


def _check_levels(game: Game, state: GameState) -> None:
    _check_one_for_each_seat(levels := game.levels or (), "levels", state)
    bots = bots_by_seat(game.bots, state)
    for seat, level in enumerate(levels):
        if level is not None:
            check_level(level, field=f"levels[{seat}]")
            if seat in bots:
                cure = "put null here, and give the bot its level"
                raise InputError(f"levels[{seat}]", f"player {seat} has a bot; {cure}")


def _check_one_for_each_seat(entries: Sized, field: str, state: GameState) -> None:
    if len(entries) != (players := state.rules.players):
        cure = "give one for each seat, with null for a bot or a stranger"
        raise InputError(field, f"there are {len(entries)} for {players} player(s); {cure}")
