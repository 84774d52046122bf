"""What a level says: which one a bot with an M plays like, and whether a person has improved."""

import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from memory_solver import Game, Matchup, Player, rate, simulate
from tests.bench.measure import report
from tests.support import habits

LEVELS = np.arange(0, 9.1, 0.5).tolist()
BOARDS = {"8 pairs throughout": [8] * 16, "4 to 18 pairs": [*range(4, 19), 18]}
PEOPLE = 200


def _score(pairs, level, capacity):
    """The level's, from both seats, with a draw as half a win."""
    players = Player(level=level), Player(capacity=capacity)
    first, second = (simulate(Matchup(pairs, seats), 20_000) for seats in (players, players[::-1]))
    return (first.wins[0] + second.wins[1] + (first.draws + second.draws) / 2) / 40_000


def memories(_):
    """The level that scores half against a bot with each M."""
    for pairs in (6, 8, 12, 18):
        found = []
        for capacity in (2, 3, 4, 5, 7, 9):
            scores = [_score(pairs, level, capacity) for level in LEVELS]
            level = f"{np.interp(0.5, scores, LEVELS):.1f}" if scores[-1] > 0.5 else "above 9"
            found.append(f"M = {capacity}: {level}")
        report(f"{pairs} pairs", "", ", ".join(found))


def _seems_to_improve(boards, gain, each, person):
    """The manual's recipe, for someone who plays every board `each` times."""
    habit = habits.HABITS[person % 13]
    level, sizes = 3 + person % 4, np.repeat(boards, each).tolist()
    games = []
    for number, pairs in enumerate(sizes):
        deck, later = {"board": list(range(pairs)) * 2}, number >= len(sizes) / 2
        games.append(
            Game(**habits.game_of(habit, level + gain * later, deck, 100 * person + number))
        )
    before, now = rate(games[: len(games) // 2]), rate(games[len(games) // 2 :])
    return now.level - before.level > math.hypot(now.high - now.low, before.high - before.low) / 2


def progress(_):
    """How often the manual's recipe says that people with habits, who play alone, have improved."""
    with ProcessPoolExecutor() as pool:
        for name, boards in BOARDS.items():
            for each in (1, 2):
                shares = (
                    np.mean(
                        list(
                            pool.map(partial(_seems_to_improve, boards, gain, each), range(PEOPLE))
                        )
                    )
                    for gain in (0, 0.5, 1, 2)
                )
                figures = " ".join(f"{share:.0%}" for share in shares)
                report(
                    f"{name}, {16 * each} games", figures, "after gaining 0, 0.5, 1 and 2 levels"
                )
