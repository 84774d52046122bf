"""Who plays, on what board, and how much of it may be asked for."""

from dataclasses import dataclass
from enum import StrEnum

from memory_solver.errors import InputError, choice, number, whole
from memory_solver.models.pairs.specs import most_pairs
from memory_solver.models.tables import Objective, read_capacity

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


@dataclass(frozen=True)
class Matchup:
    """The first player starts. Game number i of a seed is always the same game."""

    n: int
    players: tuple[Player, Player]
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.players) != 2:
            raise InputError("players", f"{len(self.players)} cannot play here; give two")
        players = tuple(_checked(player, seat) for seat, player in enumerate(self.players))
        checked = {"n": whole(self.n, "n"), "seed": whole(self.seed, "seed"), "players": players}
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


def _checked(player: Player, seat: int) -> Player:
    field = f"players[{seat}]"
    if not isinstance(player, Player):
        raise InputError(field, "this is no Player; give one, such as Player(capacity=7)")
    sigma, decay = whole(player.sigma, f"{field}.sigma"), number(player.decay, f"{field}.decay")
    if sigma < 0 or not 0 <= decay <= 1:
        raise InputError(field, "give a sigma of 0 or more, and a decay of 0 to 1")
    strategy = choice(Strategy, player.strategy, "strategy")
    return Player(strategy, read_capacity(player.capacity), sigma, decay)
