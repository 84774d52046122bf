"""Plays a game in progress out many times, between players who forget."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.setup import SetUp
from memory_solver.game.state import GameState
from memory_solver.models.memory import Memory
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.model import PairsSpec
from memory_solver.models.pairs.moves import Move
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.style import Passing, Style
from memory_solver.simulation import tactics
from memory_solver.simulation.clues import clues
from memory_solver.simulation.position import Position, seats_in_turn
from memory_solver.simulation.results import Rows

STEPS_AT_A_TIME = 10_000
"""Between two reports to the budget, which is where other work gets its turn."""
MOST_STEPS_OF_A_GAME = 50_000
"""A play-out is cut off there: for two on pairs, after 750,000 attempts."""


@dataclass(frozen=True)
class LoopSpec(Spec[Any]):
    """The compiled loop is asked for as a table is, so that a service can load it meanwhile."""

    model = "loop"
    title = "the simulator"
    cost = Cost.LARGE

    def solve(self, progress: Progress) -> Any:
        # Imported late, since it loads numba.
        from memory_solver.simulation.compiled_loop import CompiledLoop

        loop = CompiledLoop(Position.fresh(SetUp.of_pairs(1), 1), [Forgetting()], _two_new(1), 1)
        loop.fill(0, np.zeros((1, 3), np.int64))
        return CompiledLoop


class Sample(NamedTuple):
    """How many games to play: all of `games` if they fit into `steps`, but at least `fewest`."""

    games: int
    steps: float
    fewest: int = 10
    first: int = 0
    """Each game's number decides its luck."""


class Seat(NamedTuple):
    """A player as the loop plays them. With no table they take what they know, or explore."""

    forgetting: Forgetting = Forgetting()
    table: PairsSpec | None = None
    passing: Passing = Passing.ONCE


class Start(NamedTuple):
    """All that play-outs depend on. Seats are numbered as the position's are."""

    position: Position
    seats: tuple[Seat, ...]
    players: tuple[int, ...]
    """The player in each seat."""
    approximate: bool
    """Whether a bot's tactics were left out, since the loop cannot play its table."""


class Seating:
    """Follows one game, and gives the start for play-outs from any point of it."""

    def __init__(self, styles: Mapping[int, Style], tables: Tables, budget: Budget) -> None:
        """A player without a style plays as a level does. Give that level with each play-out."""
        self._styles = styles
        self._tables, self._budget = tables, budget
        self._bots: dict[tuple[int, Style], tuple[TablePlayer, Memory]] = {}

    def start(
        self, state: GameState, then: int | None = None, styles: Mapping[int, Style] = {}
    ) -> Start:
        """`then` is as in `Position.of`. `styles` replace those players' own."""
        players, seats, memories, approximate = seats_in_turn(state), [], {}, False
        for player in players:
            style = styles.get(player) or self._styles.get(player)
            seats.append(Seat(style.forgetting) if style else Seat())
            if style and not style.plays_as_people_do:
                bot, memories[player] = self._bot(player, style)
                memories[player].watch(state)
                spec = next((spec for _, spec, _ in bot.models(state)), None)
                approximate |= not isinstance(spec, PairsSpec)
                # Alone on pairs, best play is how a level plays.
                if isinstance(spec, PairsSpec) and spec.objective is not Objective.SOLO:
                    seats[-1] = Seat(style.forgetting, spec, style.passing)
                    # The loop's moves are whole attempts, and the bot may not have begun this one.
                    if player == state.player and state.face_up and then is None:
                        then = bot.decide(state).candidates[0]
        position = Position.of(state, memories, then, changed=styles)
        return Start(position, tuple(seats), tuple(players), approximate)

    def _bot(self, player: int, style: Style) -> tuple[TablePlayer, Memory]:
        if (player, style) not in self._bots:
            bot = TablePlayer(style, None, self._tables, self._budget)
            self._bots[player, style] = bot, Memory(style.capacity, player)
        return self._bots[player, style]


def play_out(
    start: Start,
    levels: Mapping[int, Any],
    sample: Sample,
    tables: Tables,
    budget: Budget,
) -> Rows:
    """`levels` has, for some players, their level in each game. The rows have the start's seats."""
    position, seats, (games, steps, fewest, first) = start.position, start.seats, sample
    draws = np.zeros((games, len(seats) + 2))
    for index, (seat, player) in enumerate(zip(seats, start.players, strict=True)):
        memory = (
            Forgetting.at_level(levels[player][:games]) if player in levels else seat.forgetting
        )
        draws[:, index] = memory.decay
    draws[:, -2:] = 0, 1
    if position.opening or position.matches:
        draws[:, -2], draws[:, -1] = clues(position, draws[:, 0])
    rows = np.zeros((games, 2 + len(seats)), np.int64)
    rows[:, 2:] = position.scores

    to_deal, for_an_attempt = _steps_of_a_game(position)
    cap = int(MOST_STEPS_OF_A_GAME / for_an_attempt)
    forgettings, moves = [seat.forgetting for seat in seats], _moves(start, tables)
    # Positions do not share their luck, or their errors would all lean one way.
    seed = crc32(repr((position.ages, position.scores)).encode())
    loop = tables(LoopSpec())(position, forgettings, moves, cap, seed, under_way=True)
    budget.spend(steps_to_start(len(position.cards), len(seats)))
    played, spent, part = 0, 0.0, 1
    while played < games and (played < fewest or spent < steps):
        stop = min(played + part, games)
        loop.fill(first + played, rows[played:stop], draws=draws[played:stop])
        cost = to_deal * (stop - played) + for_an_attempt * rows[played:stop, 0].sum()
        budget.spend(int(cost))
        played, spent = stop, spent + cost
        # The games so far say how many more fit, but the first few may have been short.
        room = min(STEPS_AT_A_TIME, max(steps - spent, spent * (fewest / played - 1)))
        part = max(1, int(min(room / spent, 50) * played))
    return rows[:played]


def steps_to_start(cards: int, seats: int) -> int:
    """Of making a start and setting the loop up, before any game is played."""
    return 200 + cards * (3 + seats)


def _steps_of_a_game(position: Position) -> tuple[float, float]:
    """Those that it takes however short it is, and those for each attempt."""
    cards, seats = len(position.cards), len(position.scores)
    return cards * seats / 60 + cards**2 / 1000, (2 + seats) * position.rules.group_size / 120


def _moves(start: Start, tables: Tables) -> Any:
    if not any(seat.table for seat in start.seats):
        return _two_new(len(start.seats))
    return tactics.stacked(
        [
            tactics.by_table(tables(seat.table), start.position.rules.groups, seat.passing)
            if seat.table
            else tactics.always(Move.TWO_NEW)
            for seat in start.seats
        ]
    )


@cache
def _two_new(seats: int) -> Any:
    return tactics.stacked([tactics.always(Move.TWO_NEW)] * seats)
