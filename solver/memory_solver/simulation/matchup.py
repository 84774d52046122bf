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

    def style(self, field: str) -> Style:
        """Raises InputError, which names this field, if the player makes no sense."""
        if self.level is not None:
            check_level(self.level, self.capacity, f"{field}.level")
            if self != Player(level=self.level):
                cause = "a level has its own strategy and memory"
                raise InputError(f"{field}.level", f"{cause}; leave out strategy, sigma and decay")
            return Style.of(self.level)
        sigma, decay = whole(self.sigma, f"{field}.sigma"), number(self.decay, f"{field}.decay")
        if sigma < 0 or not 0 <= decay <= 1:
            raise InputError(field, "give a sigma of 0 or more, and a decay of 0 to 1")
        strategy = choice(Strategy, self.strategy, "strategy")
        forgetting = Forgetting(read_capacity(self.capacity), sigma, decay)
        if strategy in (Strategy.MARGIN, Strategy.WIN):
            return Style(forgetting, objective=Objective.WIN if strategy is Strategy.WIN else None)
        return Style(forgetting, strategy)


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
        object.__setattr__(self, "players", tuple(self.players))
        self._check_size()

    @property
    def board(self) -> SetUp:
        return self.set_up or SetUp.of_pairs(self.n)

    @property
    def styles(self) -> list[Style]:
        return [self._style(each, f"players[{n}]") for n, each in enumerate(self.players)]

    @property
    def is_classic(self) -> bool:
        """Whether two play on plain pairs. Only then can the compiled loop play by a table."""
        return len(self.players) == 2 and self.board == SetUp.of_pairs(self.n)

    @property
    def is_compiled(self) -> bool:
        return self.is_classic or all(style.plays_as_people_do for style in self.styles)

    @property
    def most_attempts(self) -> int:
        """Where a game is cut off: ten times what pairs take with no memory at all."""
        return 10 * (self.board.cards // 2) ** 2 + 1000

    @property
    def work(self) -> int:
        """Of one game at worst, in attempts of the compiled loop."""
        board, players = self.board, [style.forgetting for style in self.styles]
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
        to_win = Objective.WIN in [style.objective for style in self.styles]
        if self.is_classic or self.n < 1:
            limit = most_pairs(Objective.WIN if to_win else Objective.MARGIN)
            if not 1 <= self.n <= limit:
                scope = " for strategy win" if to_win else ""
                raise InputError("n", f"{self.n} pairs is out of range{scope}; give 1 to {limit}")
        elif self.board.cards > (most := MAX_CARDS if self.is_compiled else MAX_LIBRARY_CARDS):
            scope = "" if self.is_compiled else " for level 10 or an M"
            message = f"{self.board.cards} cards are too many{scope}; give at most {most}"
            raise InputError("size", message)

    def _style(self, player: Player, field: str) -> Style:
        if not isinstance(player, Player):
            raise InputError(field, "this is no Player; give one, such as Player(capacity=7)")
        style, seats = player.style(field), len(self.players)
        capacity, sigma, decay = style.forgetting
        if self.is_classic and style.level == TOP_LEVEL:
            return Style(objective=Objective.WIN if self.n <= most_pairs(Objective.WIN) else None)
        if self.is_classic:
            # Perfect recall does not fluctuate.
            return style._replace(forgetting=Forgetting(decay=decay)) if capacity is None else style
        on_pairs = self.board._replace(extra_turn=True, preview=False) == SetUp.of_pairs(self.n)
        if on_pairs and seats == 1 and not (sigma or decay):
            # Alone on pairs, best play is to take what is known and otherwise to turn new cards.
            return Style(style.forgetting, Strategy.TWO_NEW)
        by_table = style.strategy is None and not decay
        if sigma or not (by_table or (style.plays_as_people_do and capacity is None)):
            cause = "such a player is only for two on plain pairs"
            raise InputError(field, f"{cause}; give a level, or an M")
        return style if seats == 2 else style._replace(objective=None)
