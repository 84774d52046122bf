"""Who plays, on what board, and how much of it may be asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from memory_solver.errors import InputError, choice, number, whole
from memory_solver.game.document import Game
from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.models.pairs.specs import MAX_PAIRS, most_pairs
from memory_solver.models.tables import Objective, read_capacity
from memory_solver.players.levels import chance_to_keep
from memory_solver.players.style import NEVER_FORGETS, TOP_LEVEL, Style, check_level
from memory_solver.simulation.setup import SetUp

SIMULATOR_VERSION = 1
"""Raise this whenever a seed would give other games than before."""

MAX_GAMES = 10**7
MAX_WORK = 2 * 10**10
"""A limit on games times the work of one."""
MAX_CARDS = 2 * MAX_PAIRS
MAX_CARDS_IN_THE_LIBRARY = 200
LIBRARY_SLOWNESS = 2000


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

    def style(self, seats: int) -> Style:
        """The same player, for the library to play."""
        if self.strategy is Strategy.TWO_NEW:
            return Style(level=NEVER_FORGETS * (1 - self.decay))
        to_win = self.strategy is Strategy.WIN and seats == 2
        return Style(self.level, self.capacity, Objective.WIN if to_win else None)


@dataclass(frozen=True)
class Matchup:
    """The first player starts. Game number i of a seed is always the same game.

    Give `n` for the pair deck, or use `Matchup.on` for any other game.
    """

    n: int
    players: tuple[Player, ...]
    seed: int = 0
    set_up: SetUp | None = None
    """Left as None for two players on the plain pair deck."""

    @classmethod
    def on(
        cls, game: Game, players: Sequence[Player], seed: int = 0, *, preview: bool = False
    ) -> "Matchup":
        """Each game deals this one's cards afresh, under its rules, for these 1 to 16 players."""
        return cls(0, tuple(players), seed, SetUp.of(game, preview=preview))

    def __post_init__(self) -> None:
        if not 1 <= len(self.players) <= MAX_PLAYERS:
            raise InputError("players", f"{len(self.players)} cannot play; give 1 to {MAX_PLAYERS}")
        board = self.set_up or SetUp.of_pairs(whole(self.n, "n"))
        n, seats = board.groups, len(self.players)
        set_up = None if board == SetUp.of_pairs(n) and seats == 2 else board
        players = tuple(
            _checked(each, f"players[{seat}]") for seat, each in enumerate(self.players)
        )
        players = _for_any_game(players, board) if set_up else _for_the_pair_deck(players, n)
        checked = {"n": n, "seed": whole(self.seed, "seed"), "players": players, "set_up": set_up}
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_size()

    @property
    def board(self) -> SetUp:
        return self.set_up or SetUp.of_pairs(self.n)

    @property
    def is_compiled(self) -> bool:
        return self.set_up is None or all(p.strategy is Strategy.TWO_NEW for p in self.players)

    @property
    def most_attempts(self) -> int:
        """Where a game is cut off: ten times what pairs take with no memory at all."""
        return 10 * (self.board.cards // 2) ** 2 + 1000

    @property
    def work(self) -> int:
        """Of one game at worst, in attempts of the compiled loop."""
        board, players = self.board, self.players
        all_forget = all(player.decay or player.capacity is not None for player in players)
        lengths = 10 if board.group_size > 2 and all_forget else 1
        slowness = -(-len(players) // 2) if self.is_compiled else LIBRARY_SLOWNESS
        return max(board.cards // 2, 16) ** 2 * lengths * slowness

    def check_games(self, games: int) -> None:
        most = min(MAX_GAMES, MAX_WORK // self.work)
        if not 1 <= games <= most:
            of = f"{self.n} pairs" if self.set_up is None else "this board and these players"
            raise InputError("games", f"{games} games of {of} is out of range; give 1 to {most}")

    def _check_size(self) -> None:
        if self.set_up is None or self.n < 1:
            to_win = any(player.strategy is Strategy.WIN for player in self.players)
            limit = most_pairs(Objective.WIN if to_win else Objective.MARGIN)
            if not 1 <= self.n <= limit:
                scope = " for strategy win" if to_win else ""
                raise InputError("n", f"{self.n} pairs is out of range{scope}; give 1 to {limit}")
        elif self.set_up.cards > (
            most := MAX_CARDS if self.is_compiled else MAX_CARDS_IN_THE_LIBRARY
        ):
            scope = "" if self.is_compiled else " for level 10 or an M"
            message = f"{self.set_up.cards} cards are too many{scope}; give at most {most}"
            raise InputError("size", message)


def _checked(player: Player, field: str) -> Player:
    """With every field in its proper type, and a level below 10 spelled out as what it means."""
    if not isinstance(player, Player):
        raise InputError(field, "this is no Player; give one, such as Player(capacity=7)")
    if player.level is not None:
        return _at_level(player, player.level, field)
    sigma, decay = whole(player.sigma, f"{field}.sigma"), number(player.decay, f"{field}.decay")
    if sigma < 0 or not 0 <= decay <= 1:
        raise InputError(field, "give a sigma of 0 or more, and a decay of 0 to 1")
    strategy = choice(Strategy, player.strategy, "strategy")
    return Player(strategy, read_capacity(player.capacity), sigma, decay)


def _at_level(player: Player, level: float, field: str) -> Player:
    try:
        check_level(level, player.capacity)
    except InputError as error:
        raise InputError(f"{field}.level", error.message) from None
    if player != Player(level=level):
        message = "a level has its own strategy and memory; leave out strategy, sigma and decay"
        raise InputError(f"{field}.level", message)
    return (
        Player(Strategy.TWO_NEW, decay=1 - chance_to_keep(level)) if level < TOP_LEVEL else player
    )


def _for_the_pair_deck(players: tuple[Player, ...], n: int) -> tuple[Player, ...]:
    top = Player(Strategy.WIN if n <= most_pairs(Objective.WIN) else Strategy.MARGIN)
    return tuple(top if player.level else player for player in players)


def _for_any_game(players: tuple[Player, ...], board: SetUp) -> tuple[Player, ...]:
    plain = board._replace(extra_turn=True, preview=False) == SetUp.of_pairs(board.groups)
    if plain and len(players) == 1 and not (players[0].sigma or players[0].decay):
        # Alone on pairs, best play is to take what is known and otherwise to turn new cards.
        return (Player(Strategy.TWO_NEW, players[0].capacity),)
    for seat, player in enumerate(players):
        by_table = player.strategy in (Strategy.MARGIN, Strategy.WIN) and not player.decay
        as_a_level = player.strategy is Strategy.TWO_NEW and player.capacity is None
        if player.sigma or not (by_table or as_a_level):
            cause = "such a player is only for two on the plain pair deck"
            raise InputError(f"players[{seat}]", f"{cause}; give a level, or an M")
    return players
