"""The best reply as a model."""

from dataclasses import dataclass

import numpy as np

from memory_solver.budget import Budget
from memory_solver.models.objective import Objective
from memory_solver.models.reply.evaluator import ReplyEvaluator
from memory_solver.models.reply.layout import ReplyGame, layers
from memory_solver.models.reply.transitions import Contest
from memory_solver.models.slots_view import SlotsByAge
from memory_solver.models.spec import Moment, Progress, Table, TableSpec
from memory_solver.models.to_solve import GameToSolve, OpponentStrategy

SIZES = (8, 12, 18, 26, 36)
"""A table serves every smaller board too. Several sizes spare a small board the largest's wait."""
MAX_PLAYERS = 4
MAX_CAPACITY = 12
MAX_THEIR_CAPACITY = 9
_LARGEST_OPPONENT_M = {
    (2, Objective.MARGIN): {36: 9},
    (2, Objective.WIN): {36: 4, 26: 7, 18: 9},
    (3, Objective.MARGIN): {36: 7, 26: 9},
    (4, Objective.MARGIN): {36: 6, 26: 8, 18: 9},
}
"""By players and objective, and then by pairs: what keeps a table under 80 MiB. It applies with
perfect recall and no extra turn, where many known pairs can lie at once."""


@dataclass(frozen=True)
class ReplySpec(ReplyGame, TableSpec):
    model = queue = "reply"

    @classmethod
    def smallest(cls) -> "ReplySpec":
        return cls(Objective.MARGIN, 2, Contest(1, 1, 2, extra_turn=True, they_play_safe=False))

    @classmethod
    def covering(cls, game: GameToSolve) -> "ReplySpec | None":
        objective, capacity, opponent, players = game[:4]
        if opponent is None or opponent.capacity is None or objective is Objective.SOLO:
            return None
        theirs, most_players = opponent.capacity, 2 if objective is Objective.WIN else MAX_PLAYERS
        if game.largest_key > 2 or not 1 <= theirs <= MAX_THEIR_CAPACITY:
            return None
        if not 2 <= players <= most_players or (capacity is not None and capacity < theirs):
            return None
        if capacity is not None and capacity > MAX_CAPACITY:
            if capacity < game.twos:
                return None
            capacity = None
        extra_turn, most = game.set_up.extra_turn, SIZES[-1]
        if capacity is None and not extra_turn:
            limits = _LARGEST_OPPONENT_M[players, objective]
            most = max(pairs for pairs, largest in limits.items() if theirs <= largest)
        if game.twos > most:
            return None
        # By the deal, so that a game needs no further table as it shrinks.
        keys = next(size for size in SIZES if size >= min(game.set_up.groups, most))
        safe = opponent.strategy is OpponentStrategy.ONE_NEW
        contest = Contest(min(capacity or keys, keys), min(theirs, keys), players, extra_turn, safe)
        return cls(objective, keys, contest)

    @property
    def label(self) -> str:
        capacity, theirs, players, extra_turn, safe = self.contest
        against = f"against{players - 1}-{'one' if safe else 'two'}_new-M{theirs}"
        turns = "" if extra_turn else "-one_attempt"
        return f"reply-{self.objective}/n{self.keys}-M{capacity}-{against}{turns}"

    def solve(self, progress: Progress) -> Table[ReplyGame]:
        # Imported late, so that a process that only reads tables never loads numba.
        from memory_solver.models.reply.solver import solve_reply

        return solve_reply(self, progress)

    def fits(self, table: Table[ReplyGame]) -> bool:
        try:
            is_flat = table.positions.dtype == np.int64 and table.values.ndim == 1
            return is_flat and bool(layers(table))
        except ValueError:
            return False

    def view(self, moment: Moment) -> SlotsByAge:
        return SlotsByAge(moment, ordered=moment.game.twos)

    def evaluator(self, table: Table[ReplyGame], budget: Budget) -> ReplyEvaluator:
        return ReplyEvaluator(table, budget)
