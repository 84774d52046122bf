"""Every rule as a model."""

from dataclasses import dataclass

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.setup import MakeUp
from memory_solver.models.every_rule.evaluator import EveryRuleEvaluator
from memory_solver.models.every_rule.game import EveryRuleGame
from memory_solver.models.every_rule.layout import MAX_CARDS, MAX_SIZE, count_positions, size_of
from memory_solver.models.every_rule.solver import Sweep
from memory_solver.models.every_rule.view import KindsOfKeys
from memory_solver.models.objective import Objective
from memory_solver.models.spec import Cost, Moment, Progress, Table, TableSpec
from memory_solver.models.to_solve import QUICK_CARDS, RULES_OF_PAIRS, GameToSolve, OpponentStrategy

MAX_PLAYERS = 4
QUICK_SIZE = 60_000
"""A table of this size, like one for QUICK_CARDS, is solved on the spot."""
SMALL_SIZE = 300_000


@dataclass(frozen=True)
class EveryRuleSpec(EveryRuleGame, TableSpec):
    model = queue = "every_rule"
    rules = RULES_OF_PAIRS | {"group_size", "sides", "duds", "together"}

    @classmethod
    def covering(cls, game: GameToSolve) -> "EveryRuleSpec | None":
        """The table for the whole deal if that is within the budget, or else for what is left."""
        if not _is_covered(game):
            return None
        dealt, opponents = game.set_up, game.players - 1 if game.opponent else 0
        board = dealt._replace(dud_keys=0, extra_turn=dealt.extra_turn or game.players == 1)
        smaller = [game.make_up]
        if dealt.cards > QUICK_CARDS:
            # As many keys like the largest as will fit, so that a game needs few tables.
            most = min(_keys(dealt.make_up), MAX_CARDS // 2)
            counts = range(most, _keys(game.make_up) - 1, -1)
            smaller = [((game.largest_key, keys),) for keys in counts]
        boards = (board._replace(make_up=make_up) for make_up in (dealt.make_up, *smaller))
        specs = (cls(game.objective, each, opponents) for each in boards)
        return next((spec for spec in specs if spec.size <= MAX_SIZE), None)

    @property
    def size(self) -> float:
        return size_of(self.board, (self.opponents + 1) * (2 * self.largest_lead + 1))

    @property
    def cost(self) -> Cost:
        if self.board.cards > QUICK_CARDS and self.size > QUICK_SIZE:
            return Cost.SLOW
        return Cost.SMALL if self.size <= SMALL_SIZE else Cost.LARGE

    def solve(self, progress: Progress) -> Table[EveryRuleGame]:
        return Sweep(self).run(progress)

    def fits(self, table: Table[EveryRuleGame]) -> bool:
        shape = count_positions(self.board), self.opponents + 1, 2 * self.largest_lead + 1
        codes = table.positions
        return (table.values.shape, codes.shape) == (shape, shape[:1]) and codes.dtype == np.int64

    def view(self, moment: Moment) -> KindsOfKeys:
        return KindsOfKeys(moment)

    def evaluator(self, table: Table[EveryRuleGame], budget: Budget) -> EveryRuleEvaluator:
        return EveryRuleEvaluator(table)


def _is_covered(game: GameToSolve) -> bool:
    objective, players, opponent = game.objective, game.players, game.opponent

    def holds(capacity: int | None, make_up: MakeUp) -> bool:
        return capacity is None or capacity >= _keys(make_up) + game.set_up.dud_keys

    if opponent is None:
        players_fit = players == (1 if objective is Objective.SOLO else 2)
        return players_fit and holds(game.capacity, game.make_up)
    most_players = {Objective.MARGIN: MAX_PLAYERS, Objective.WIN: 2, Objective.SOLO: 0}[objective]
    return (
        2 <= players <= most_players
        and opponent.strategy is OpponentStrategy.TWO_NEW
        # By the deal: unequal memories may have forgotten different cards on the way.
        and holds(game.capacity, game.set_up.make_up)
        and holds(opponent.capacity, game.set_up.make_up)
    )


def _keys(make_up: MakeUp) -> int:
    return sum(keys for _, keys in make_up)
