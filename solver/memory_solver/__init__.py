"""The card game Memory as a library: its rules, and its solution.

The names listed here are the public interface. The modules behind them may change.
"""

from memory_solver.analysis.advise import Advice, Basis, advise
from memory_solver.analysis.aim import Aim
from memory_solver.analysis.best_move import BestMove, Row, best_move, exact_value, table_rows
from memory_solver.analysis.forecast import Forecast, forecast
from memory_solver.analysis.judge import ReviewedFlip
from memory_solver.analysis.par import par
from memory_solver.analysis.par_spec import Par, ParBasis
from memory_solver.analysis.play import Played, PlayedFlip, play
from memory_solver.analysis.players import ForecastBasis
from memory_solver.analysis.rate import GameRating, Rated, rate
from memory_solver.analysis.review import PlayerTotal, Review, review
from memory_solver.analysis.seats import Bot
from memory_solver.analysis.validate import Verdict, validate
from memory_solver.budget import Budget
from memory_solver.errors import GameFinished, InputError, SetupError
from memory_solver.game.cards import Match
from memory_solver.game.document import Game, IllegalFlip, Violation
from memory_solver.game.events import (
    Attempt,
    Cell,
    End,
    Flip,
    IllegalAction,
    Leave,
    Show,
    Shuffle,
    Skip,
    ViolationCode,
)
from memory_solver.game.rules import Rules
from memory_solver.game.snapshot import Peeked, Preview, Seen, Snapshot
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.moves import Move
from memory_solver.models.to_solve import Opponent, OpponentStrategy
from memory_solver.players.levels import player_at_level
from memory_solver.players.oracle import OraclePlayer
from memory_solver.players.style import Passing, Strategy
from memory_solver.rating.deals import LeftOut
from memory_solver.rating.rating import Rating
from memory_solver.simulation.attempts import Attempts, Percentile, Stars, Within
from memory_solver.simulation.estimates import Estimate
from memory_solver.simulation.matchup import Matchup, Player
from memory_solver.simulation.results import Results
from memory_solver.simulation.run import simulate

__all__ = [
    "Advice",
    "Aim",
    "Attempt",
    "Attempts",
    "Basis",
    "BestMove",
    "Bot",
    "Budget",
    "Cell",
    "End",
    "Estimate",
    "Flip",
    "Forecast",
    "ForecastBasis",
    "Game",
    "GameFinished",
    "GameRating",
    "GameState",
    "IllegalAction",
    "IllegalFlip",
    "InputError",
    "Leave",
    "LeftOut",
    "Match",
    "Matchup",
    "Move",
    "Objective",
    "Opponent",
    "OpponentStrategy",
    "OraclePlayer",
    "Par",
    "ParBasis",
    "Passing",
    "Peeked",
    "Percentile",
    "Played",
    "PlayedFlip",
    "Player",
    "PlayerTotal",
    "Preview",
    "Rated",
    "Rating",
    "Reason",
    "Results",
    "Review",
    "ReviewedFlip",
    "Row",
    "Rules",
    "Seen",
    "SetupError",
    "Show",
    "Shuffle",
    "Skip",
    "Snapshot",
    "Stars",
    "Strategy",
    "Verdict",
    "Violation",
    "ViolationCode",
    "Within",
    "advise",
    "best_move",
    "exact_value",
    "forecast",
    "par",
    "play",
    "player_at_level",
    "rate",
    "review",
    "simulate",
    "table_rows",
    "validate",
]
