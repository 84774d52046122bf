"""The card game Memory as a library: its rules, and its solution.

The names listed here are the public interface. The modules behind them may change.
"""

from memory_solver.analysis.advise import Advice, Basis, advise
from memory_solver.analysis.best_move import BestMove, Row, best_move, exact_value, table_rows
from memory_solver.analysis.judge import ReviewedFlip
from memory_solver.analysis.play import Bot, Played, PlayedFlip, play
from memory_solver.analysis.review import PlayerTotal, Review, review
from memory_solver.analysis.validate import Verdict, validate
from memory_solver.errors import GameFinished, InputError, SetupError
from memory_solver.game.cards import Match
from memory_solver.game.document import Cell, Game, IllegalFlip, Violation
from memory_solver.game.events import Attempt, Flip, IllegalAction, Leave, Show, Skip, ViolationCode
from memory_solver.game.rules import Rules
from memory_solver.game.snapshot import Seen, Snapshot
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.model import Opponent, OpponentStrategy
from memory_solver.models.pairs.moves import Move
from memory_solver.models.tables import Objective
from memory_solver.players.levels import player_at_level
from memory_solver.players.oracle import OraclePlayer
from memory_solver.players.style import Passing
from memory_solver.simulation.matchup import Matchup, Player, Strategy
from memory_solver.simulation.run import simulate
from memory_solver.simulation.tally import Estimate, Tally

__all__ = [
    "Advice",
    "Attempt",
    "Basis",
    "BestMove",
    "Bot",
    "Cell",
    "Estimate",
    "Flip",
    "Game",
    "GameFinished",
    "GameState",
    "IllegalAction",
    "IllegalFlip",
    "InputError",
    "Leave",
    "Match",
    "Matchup",
    "Move",
    "Objective",
    "Opponent",
    "OpponentStrategy",
    "OraclePlayer",
    "Passing",
    "Played",
    "PlayedFlip",
    "Player",
    "PlayerTotal",
    "Reason",
    "Review",
    "ReviewedFlip",
    "Row",
    "Rules",
    "Seen",
    "SetupError",
    "Show",
    "Skip",
    "Snapshot",
    "Strategy",
    "Tally",
    "Verdict",
    "Violation",
    "ViolationCode",
    "advise",
    "best_move",
    "exact_value",
    "play",
    "player_at_level",
    "review",
    "simulate",
    "table_rows",
    "validate",
]
