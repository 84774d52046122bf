"""Works a par out: exactly where a model covers it, and otherwise from simulated games."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.distribution import chances_by_attempts
from memory_solver.models.every_rule.layout import MAX_SIZE
from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.models.objective import Objective
from memory_solver.models.spec import Cost, Progress, Spec
from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.players.style import TOP_LEVEL, Style
from memory_solver.simulation.attempts import Attempts, Percentile, Stars, Within
from memory_solver.simulation.matchup import SIMULATOR_VERSION, Matchup, Player
from memory_solver.simulation.results import Results
from memory_solver.simulation.run import loop_for, results_of

MOST_GAMES = 20_000
COMPILED_ATTEMPTS = 4_000_000
LIBRARY_ATTEMPTS = 40_000
"""Games are played until they have made this many attempts between them."""
LIBRARY_CAP = 4_000
"""On one game's attempts, where the library's slower players play."""
LIBRARY_CARDS = 54
"""On a larger board each of their flips takes longer, so they make fewer attempts."""
BEST_PLAY = Player(level=float(TOP_LEVEL))


class ParBasis(StrEnum):
    SOLVED = "solved"
    SIMULATED = "simulated"


class Par(NamedTuple):
    mean: float
    percentiles: list[Percentile]
    within: list[Within]
    basis: ParBasis
    games: int | None
    """How many were simulated. None if the basis is solved."""
    ci95: float | None
    unfinished: float
    """The share of games that reached the cap on attempts. In the mean they count at the cap."""
    stars: list[Stars]
    """For three, two and one. The last is the move limit."""


@dataclass(frozen=True)
class ParSpec(Spec[Par]):
    board: SetUp
    player: Player
    simulator: int = SIMULATOR_VERSION

    model = queue = "par"

    @classmethod
    def of(cls, board: SetUp, style: Style) -> "ParSpec":
        """Questions that differ in nothing that matters get one spec."""
        if style.level is not None and style.forgets_as_people_do:
            return cls(board, Player(level=float(min(style.level, NEVER_FORGETS)) + 0.0))
        board = board._replace(extra_turn=True)
        holds_all = style.capacity is None or style.capacity >= board.keys
        return cls(board, BEST_PLAY if holds_all else Player(capacity=style.capacity))

    @classmethod
    def smallest(cls) -> "ParSpec":
        return cls.of(SetUp.of_pairs(1), Style(level=0))

    @property
    def title(self) -> str:
        return f"the par of these {self.board.cards} cards"

    @property
    def cost(self) -> Cost:
        if self.player == BEST_PLAY and self.board.preview:
            return Cost.SMALL
        return exact.cost if (exact := self._exact()) else Cost.SLOW

    def solve(self, progress: Progress) -> Par:
        if self.player == BEST_PLAY and self.board.preview:
            return _par(Attempts.of({self.board.groups: 1.0}, None))
        if exact := self._exact():
            chances = chances_by_attempts(exact, progress)
            weights = {int(n): float(chances[n]) for n in np.flatnonzero(chances)}
            return _par(Attempts.of(weights, None))
        results = _simulated(Matchup(self.board.groups, (self.player,), set_up=self.board))
        return _par(results.attempts, results.games, results.cut_off / results.games)

    def _exact(self) -> EveryRuleSpec | None:
        spec = EveryRuleSpec(Objective.SOLO, self.board)
        return spec if self.player == BEST_PLAY and spec.size <= MAX_SIZE else None


def _par(attempts: Attempts, games: int | None = None, unfinished: float = 0.0) -> Par:
    mean, ci95, percentiles, within, stars = attempts
    basis = ParBasis.SIMULATED if games else ParBasis.SOLVED
    return Par(mean, percentiles, within, basis, games, ci95, unfinished, stars)


def _simulated(matchup: Matchup) -> Results:
    cap, allowed = matchup.most_attempts, COMPILED_ATTEMPTS
    if not matchup.is_compiled:
        cap = min(cap, LIBRARY_CAP)
        allowed = LIBRARY_ATTEMPTS * LIBRARY_CARDS // max(matchup.board.cards, LIBRARY_CARDS)
    loop = loop_for(matchup, cap)
    trial = results_of(loop, matchup, range(max(2, allowed // cap // 2)))
    games = min(MOST_GAMES, int(allowed / trial.attempts.mean))
    if games <= trial.games:
        return trial
    return Results.total([trial, results_of(loop, matchup, range(trial.games, games))])
