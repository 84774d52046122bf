"""All that is counted over many games. Whole numbers add up the same in any order."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.simulation.attempts import Attempts
from memory_solver.simulation.estimates import Estimate, mean_of, share_of

FINISHED, STALEMATE, CUT_OFF = range(3)
LETTERS = "+-x"
"""In a sample: a match, a miss on cards that were all new, and a miss with a card seen before."""
MAX_SAMPLES = 1000

Rows = NDArray[np.int64]
"""One for each game: its attempts, how it ended, and each seat's score."""


class Results(NamedTuple):
    games: int
    score_sums: tuple[int, ...]
    wins: tuple[int, ...]
    """For each seat, the games in which it alone had the top score."""
    stalemates: int
    cut_off: int
    margin_squares: int
    """Of the margin times the number of other seats, which is a whole number."""
    games_by_attempts: dict[int, int]
    """Those that were cut off count at the cap."""
    shared_wins: tuple[int, ...] = ()
    """For each seat, the games in which it shared the top score."""

    @classmethod
    def total(cls, parts: Iterable["Results"]) -> "Results":
        """Of one part or more."""
        parts = iter(parts)
        whole = next(parts)
        by_attempts = Counter(whole.games_by_attempts)
        for part in parts:
            by_attempts.update(part.games_by_attempts)
            whole = cls(
                whole.games + part.games,
                _added(whole.score_sums, part.score_sums),
                _added(whole.wins, part.wins),
                whole.stalemates + part.stalemates,
                whole.cut_off + part.cut_off,
                whole.margin_squares + part.margin_squares,
                by_attempts,
                _added(whole.shared_wins, part.shared_wins),
            )
        return whole

    @property
    def widest_ci95(self) -> float:
        """Of the shares of wins and draws."""
        return max(share_of(self.games, count)[1] for count in (*self.wins, self.draws))

    @property
    def is_cut_short(self) -> bool:
        """Whether the games that were cut off could move the shares beyond their intervals."""
        return bool(self.cut_off) and self.cut_off / self.games > self.widest_ci95

    @property
    def scores(self) -> list[float]:
        """Each seat's mean groups."""
        return [total / self.games for total in self.score_sums]

    @property
    def draws(self) -> int:
        """The games in which the top score was shared."""
        return self.games - sum(self.wins)

    @property
    def margin(self) -> Estimate:
        """The first seat's groups, minus the mean of the others'."""
        first, *others = self.score_sums
        scale = max(len(others), 1)
        mean, ci95 = mean_of(self.games, scale * first - sum(others), self.margin_squares)
        if self.is_cut_short:
            return Estimate(None, None)
        return Estimate(mean / scale, ci95 and ci95 / scale)

    @property
    def attempts(self) -> Attempts:
        """Of all seats together."""
        return Attempts.of(self.games_by_attempts, self.games, self.cut_off)

    @property
    def attempts_made(self) -> int:
        return sum(attempts * games for attempts, games in self.games_by_attempts.items())

    @property
    def first_wins(self) -> int:
        return self.wins[0]

    @property
    def second_wins(self) -> int:
        return sum(self.wins[1:2])

    def share(self, count: int) -> Estimate:
        """A count of these games, such as `draws`, as a share of them."""
        return Estimate(*share_of(self.games, count))


def _added(some: tuple[int, ...], more: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(sum, zip(some, more, strict=True)))
