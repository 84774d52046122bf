"""The card game Memory as a library: its rules, and its solution.

The names listed here are the public interface. The modules behind them may change.
"""

from memory_solver.advice.advisor import Advice, Basis, Passing, advise
from memory_solver.advice.choices import Reason
from memory_solver.advice.review import PlayerTotal, Review, ReviewedFlip, review
from memory_solver.errors import GameFinished, InputError, SetupError
from memory_solver.pairs.lookup import BestMove, Row, best_move, exact_value, table_rows
from memory_solver.pairs.moves import Move
from memory_solver.rules.cards import Match
from memory_solver.rules.game import Flip, Game, Seen, Snapshot
from memory_solver.rules.referee import Attempt, IllegalFlip, Violation
from memory_solver.rules.verdict import Verdict, validate
from memory_solver.simulation.matchup import Matchup, Player, Strategy
from memory_solver.simulation.run import simulate
from memory_solver.simulation.tally import Estimate, Tally
from memory_solver.tables import Objective

__all__ = [
    "Advice",
    "Attempt",
    "Basis",
    "BestMove",
    "Estimate",
    "Flip",
    "Game",
    "GameFinished",
    "IllegalFlip",
    "InputError",
    "Match",
    "Matchup",
    "Move",
    "Objective",
    "Passing",
    "Player",
    "PlayerTotal",
    "Reason",
    "Review",
    "ReviewedFlip",
    "Row",
    "Seen",
    "SetupError",
    "Snapshot",
    "Strategy",
    "Tally",
    "Verdict",
    "Violation",
    "advise",
    "best_move",
    "exact_value",
    "review",
    "simulate",
    "table_rows",
    "validate",
]
