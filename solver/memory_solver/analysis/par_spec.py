"""Works a par out: exactly where a model covers it, and otherwise from simulated games."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.distribution import Walks, follow_best_play
from memory_solver.models.every_rule.layout import MAX_SIZE
from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.models.objective import Objective
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import NEVER_FORGETS, Forgetting
from memory_solver.players.style import TOP_LEVEL, Style
from memory_solver.rating.rating import Rating, sample_levels
from memory_solver.simulation.attempts import Attempts, Percentile, Stars, Within
from memory_solver.simulation.matchup import SIMULATOR_VERSION, Matchup, Player
from memory_solver.simulation.play_outs import PlayOuts
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import LETTERS, Results
from memory_solver.simulation.run import Loop, loop_for, results_of

MOST_GAMES = 20_000
COMPILED_ATTEMPTS = 4_000_000
LIBRARY_ATTEMPTS = 40_000
"""Games are played until they have made this many attempts between them."""
LIBRARY_CAP = 4_000
"""On one game's attempts, where the library's slower players play."""
LIBRARY_CARDS = 54
"""On a larger board each of their flips takes longer, so they make fewer attempts."""
COMPILED_LETTERS = 1_000_000
LIBRARY_LETTERS = 100_000
"""The most attempts in all the samples together."""
GAMES_FOR_A_RATING, STEPS_FOR_A_RATING = 4_000, 500_000
"""So many games put the share that a move limit cuts off within 0.7 points of its 5%."""
BEST_PLAY = Player(level=float(TOP_LEVEL))


class ParBasis(StrEnum):
    SOLVED = "solved"
    SIMULATED = "simulated"


class Par(NamedTuple):
    mean: float | None
    """Attempts. None if so many games reached the cap that it would be too low."""
    percentiles: list[Percentile]
    within: list[Within]
    basis: ParBasis
    games: int | None
    """How many were simulated. None if the basis is solved."""
    ci95: float | None
    """Half the width of the simulated mean's 95% confidence interval."""
    unfinished: float
    """The share of games that reached the cap on attempts."""
    stars: list[Stars]
    """For three, two and one. The last is the move limit."""
    samples: list[str] | None = None
    """Games with a letter for each attempt: + matched, - missed on cards that were all new, and x
    missed with a card seen before. There are fewer than were asked for if they are very long."""


@dataclass(frozen=True)
class ParSpec(Spec[Par]):
    board: SetUp
    player: Player
    samples: int
    simulator: int = SIMULATOR_VERSION

    model = queue = "par"

    @classmethod
    def of(cls, board: SetUp, style: Style, samples: int = 0) -> "ParSpec":
        """Questions that differ in nothing that matters get one spec."""
        if style.level is not None and style.plays_as_people_do:
            return cls(board, Player(level=float(min(style.level, NEVER_FORGETS)) + 0.0), samples)
        board = board._replace(extra_turn=True)
        holds_all = style.capacity is None or style.capacity >= board.keys
        return cls(board, BEST_PLAY if holds_all else Player(capacity=style.capacity), samples)

    @classmethod
    def smallest(cls) -> "ParSpec":
        return cls.of(SetUp.of_pairs(1), Style.of(level=0))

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
            samples = [LETTERS[0] * self.board.groups] * self.samples
            return _par(Attempts.of({self.board.groups: 1.0}, None), samples)
        if exact := self._exact():
            chances, walks = follow_best_play(exact, progress, self.samples)
            weights = {int(n): float(chances[n]) for n in np.flatnonzero(chances)}
            return _par(Attempts.of(weights, None), _spelled(walks))
        matchup = Matchup(self.board.groups, (self.player,), set_up=self.board)
        results, samples = _simulated(matchup, self.samples)
        return _par(results.attempts, samples, results.games, results.cut_off / results.games)

    def _exact(self) -> EveryRuleSpec | None:
        spec = EveryRuleSpec(Objective.SOLO, self.board)
        return spec if self.player == BEST_PLAY and spec.size <= MAX_SIZE else None


def par_of_a_rating(
    board: SetUp, rating: Rating, samples: int, tables: Tables, budget: Budget
) -> Par:
    """Everyone's is different, so it is played out on the spot as a forecast is, and not kept."""
    forgetting = Forgetting.at_level(sample_levels(rating))
    play_outs = PlayOuts(Position.fresh(board, 1), [forgetting], tables, budget)
    results = play_outs.play(GAMES_FOR_A_RATING, STEPS_FOR_A_RATING)
    games = _samples(play_outs.loop, results, samples, COMPILED_LETTERS)
    return _par(results.attempts, games, results.games, results.cut_off / results.games)


def _par(
    attempts: Attempts, samples: list[str], games: int | None = None, unfinished: float = 0.0
) -> Par:
    mean, ci95, percentiles, within, stars = attempts
    basis = ParBasis.SIMULATED if games else ParBasis.SOLVED
    return Par(mean, percentiles, within, basis, games, ci95, unfinished, stars, samples or None)


def _spelled(walks: Walks) -> list[str]:
    kinds = np.where(walks.matched, 0, 1 + walks.turned_a_known_card)
    letters = np.frombuffer(LETTERS.encode(), np.uint8)[kinds]
    # Every game ends with a match, and the rest of its row is unused.
    return [game.tobytes().decode().rstrip(LETTERS[1]) for game in letters]


def _simulated(matchup: Matchup, samples: int) -> tuple[Results, list[str]]:
    cap, allowed, letters = matchup.most_attempts, COMPILED_ATTEMPTS, COMPILED_LETTERS
    if not matchup.is_compiled:
        cap, letters = min(cap, LIBRARY_CAP), LIBRARY_LETTERS
        allowed = LIBRARY_ATTEMPTS * LIBRARY_CARDS // max(matchup.board.cards, LIBRARY_CARDS)
    loop = loop_for(matchup, cap)
    results = results_of(loop, matchup, range(max(2, allowed // cap // 2)))
    games = min(MOST_GAMES, allowed * results.games // results.attempts_made)
    if games > results.games:
        results = Results.total([results, results_of(loop, matchup, range(results.games, games))])
    return results, _samples(loop, results, samples, letters)


def _samples(loop: Loop, results: Results, samples: int, letters: int) -> list[str]:
    # By the mean and not by each game's length, which would favour the short ones.
    samples = min(samples, letters * results.games // results.attempts_made)
    return loop.samples(range(samples)) if samples else []
