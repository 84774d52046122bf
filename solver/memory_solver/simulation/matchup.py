"""Who plays, on what board, and how much of it may be asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_solver.errors import InputError, choice, number, whole
from memory_solver.game.document import Game
from memory_solver.game.replay import set_up_of
from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.setup import SetUp
from memory_solver.models.memory import read_capacity
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.model import MAX_PAIRS, most_pairs
from memory_solver.players.forgetting import Forgetting
from memory_solver.players.style import TOP_LEVEL, Strategy, Style, check_level

SIMULATOR_VERSION = 4
"""Raise this whenever a seed would give other games than before."""

MAX_GAMES = 10**7
MAX_WORK = 2 * 10**10
"""A limit on games times the work of one."""
MAX_CARDS = 2 * MAX_PAIRS
MAX_LIBRARY_CARDS = 200
LIBRARY_SLOWNESS = 2000


@dataclass(frozen=True)
class Player:
    """`capacity` is the most keys that they hold, and None is perfect recall. For each of their
    turns it is drawn within `sigma` of that. As anyone's turn starts, every remembered card is
    forgotten with the chance `decay`."""

    strategy: Strategy = Strategy.MARGIN
    capacity: int | None = None
    sigma: int = 0
    decay: float = 0.0
    level: float | None = None
    """Instead of all the above: a player of this level, from 0 to 10."""

    def style(self, seats: int) -> Style:
        # Perfect recall does not fluctuate.
        memory = Forgetting(self.capacity, 0 if self.capacity is None else self.sigma, self.decay)
        if self.strategy not in (Strategy.MARGIN, Strategy.WIN):
            return Style(memory, self.strategy)
        to_win = self.strategy is Strategy.WIN and seats == 2
        return Style(memory, objective=Objective.WIN if to_win else None, level=self.level)


@dataclass(frozen=True)
class Matchup:
    """The first player starts. Game number i of a seed is always the same game.

    `n` alone is that many pairs. Use `Matchup.on` for any other game.
    """

    n: int
    players: tuple[Player, ...]
    seed: int = 0
    set_up: SetUp | None = None

    @classmethod
    def on(
        cls, game: Game, players: Sequence[Player], seed: int = 0, *, preview: bool = False
    ) -> "Matchup":
        """Each game deals this one's cards afresh, under its rules, for these 1 to 16 players."""
        set_up = set_up_of(game, preview=preview)
        return cls(set_up.groups, tuple(players), seed, set_up)

    def __post_init__(self) -> None:
        if not 1 <= len(self.players) <= MAX_PLAYERS:
            raise InputError("players", f"{len(self.players)} cannot play; give 1 to {MAX_PLAYERS}")
        object.__setattr__(self, "n", whole(self.n, "n"))
        object.__setattr__(self, "seed", whole(self.seed, "seed"))
        players = (self._seated(each, f"players[{n}]") for n, each in enumerate(self.players))
        object.__setattr__(self, "players", tuple(players))
        self._check_size()

    @property
    def board(self) -> SetUp:
        return self.set_up or SetUp.of_pairs(self.n)

    @property
    def styles(self) -> list[Style]:
        return [player.style(len(self.players)) for player in self.players]

    @property
    def is_classic(self) -> bool:
        """Whether two play on plain pairs. Only then can the compiled loop play by a table."""
        return len(self.players) == 2 and self.board == SetUp.of_pairs(self.n)

    @property
    def is_compiled(self) -> bool:
        return self.is_classic or all(p.strategy is Strategy.TWO_NEW for p in self.players)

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
            of = f"{self.n} pairs" if self.is_classic else "this board and these players"
            raise InputError("games", f"{games} games of {of} is out of range; give 1 to {most}")

    def _check_size(self) -> None:
        if self.is_classic or self.n < 1:
            to_win = any(player.strategy is Strategy.WIN for player in self.players)
            limit = most_pairs(Objective.WIN if to_win else Objective.MARGIN)
            if not 1 <= self.n <= limit:
                scope = " for strategy win" if to_win else ""
                raise InputError("n", f"{self.n} pairs is out of range{scope}; give 1 to {limit}")
        elif self.board.cards > (most := MAX_CARDS if self.is_compiled else MAX_LIBRARY_CARDS):
            scope = "" if self.is_compiled else " for level 10 or an M"
            message = f"{self.board.cards} cards are too many{scope}; give at most {most}"
            raise InputError("size", message)

    def _seated(self, given: Player, field: str) -> Player:
        """The player in the plainest form that plays the same on this board."""
        player, pairs = _checked(given, field), SetUp.of_pairs(self.n)
        if self.is_classic:
            top = Strategy.WIN if self.n <= most_pairs(Objective.WIN) else Strategy.MARGIN
            return Player(top) if player.level else player
        on_pairs = self.board._replace(extra_turn=True, preview=False) == pairs
        if on_pairs and len(self.players) == 1 and not (player.sigma or player.decay):
            # Alone on pairs, best play is to take what is known and otherwise to turn new cards.
            return Player(Strategy.TWO_NEW, player.capacity)
        by_table = player.strategy in (Strategy.MARGIN, Strategy.WIN) and not player.decay
        as_a_level = player.strategy is Strategy.TWO_NEW and player.capacity is None
        if player.sigma or not (by_table or as_a_level):
            cause = "such a player is only for two on plain pairs"
            raise InputError(field, f"{cause}; give a level, or an M")
        return player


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
    check_level(level, player.capacity, f"{field}.level")
    if player != Player(level=level):
        message = "a level has its own strategy and memory; leave out strategy, sigma and decay"
        raise InputError(f"{field}.level", message)
    return Player(Strategy.TWO_NEW, *Forgetting.at_level(level)) if level < TOP_LEVEL else player
