"""Who plays, on what board, and how much of it may be asked for."""

from dataclasses import dataclass
from enum import StrEnum

from memory_solver.errors import InputError, choice, number, whole
from memory_solver.models.pairs.specs import most_pairs
from memory_solver.models.tables import Objective, read_capacity
from memory_solver.players.levels import chance_to_keep
from memory_solver.players.style import TOP_LEVEL, check_level

SIMULATOR_VERSION = 1
"""Raise this whenever a seed would give other games than before."""

MAX_GAMES = 10**7
MAX_WORK = 2 * 10**10
"""A limit on games times n squared: with no memory, a game takes about n squared attempts."""


class Strategy(StrEnum):
    MARGIN = "margin"
    WIN = "win"
    ZWICK = "zwick"
    """The perfect-recall table, whatever the player's memory."""
    ONE_NEW = "one_new"
    TWO_NEW = "two_new"


@dataclass(frozen=True)
class Player:
    strategy: Strategy = Strategy.MARGIN
    capacity: int | None = None
    sigma: int = 0
    """Each turn the capacity is drawn within this of its usual value, and is at least 2."""
    decay: float = 0.0
    """Each turn every remembered card is forgotten with this chance."""
    level: float | None = None
    """Instead of all the above: a player of this level, from 0 to 10."""


@dataclass(frozen=True)
class Matchup:
    """The first player starts. Game number i of a seed is always the same game."""

    n: int
    players: tuple[Player, Player]
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.players) != 2:
            raise InputError("players", f"{len(self.players)} cannot play here; give two")
        n = whole(self.n, "n")
        players = tuple(_checked(player, seat, n) for seat, player in enumerate(self.players))
        checked = {"n": n, "seed": whole(self.seed, "seed"), "players": players}
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        to_win = any(player.strategy is Strategy.WIN for player in players)
        limit = most_pairs(Objective.WIN if to_win else Objective.MARGIN)
        if not 1 <= self.n <= limit:
            scope = " for strategy win" if to_win else ""
            raise InputError("n", f"{self.n} pairs is out of range{scope}; give 1 to {limit}")

    @property
    def most_attempts(self) -> int:
        """Where a game is cut off: ten times what it takes with no memory at all."""
        return 10 * self.n**2 + 1000

    def check_games(self, games: int) -> None:
        most = min(MAX_GAMES, MAX_WORK // self.n**2)
        if not 1 <= games <= most:
            message = f"{games} games of {self.n} pairs is out of range; give 1 to {most}"
            raise InputError("games", message)


def _checked(player: Player, seat: int, n: int) -> Player:
    """With every field in its proper type, and a level spelled out as what it means."""
    field = f"players[{seat}]"
    if not isinstance(player, Player):
        raise InputError(field, "this is no Player; give one, such as Player(capacity=7)")
    if player.level is not None:
        return _at_level(player, player.level, field, n)
    sigma, decay = whole(player.sigma, f"{field}.sigma"), number(player.decay, f"{field}.decay")
    if sigma < 0 or not 0 <= decay <= 1:
        raise InputError(field, "give a sigma of 0 or more, and a decay of 0 to 1")
    strategy = choice(Strategy, player.strategy, "strategy")
    return Player(strategy, read_capacity(player.capacity), sigma, decay)


def _at_level(player: Player, level: float, field: str, n: int) -> Player:
    try:
        check_level(level, player.capacity)
    except InputError as error:
        raise InputError(f"{field}.level", error.message) from None
    if player != Player(level=level):
        message = "a level has its own strategy and memory; leave out strategy, sigma and decay"
        raise InputError(f"{field}.level", message)
    if level < TOP_LEVEL:
        return Player(Strategy.TWO_NEW, decay=1 - chance_to_keep(level))
    return Player(Strategy.WIN if n <= most_pairs(Objective.WIN) else Strategy.MARGIN)
