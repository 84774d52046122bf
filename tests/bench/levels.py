"""What a level says: in other games, against a bot with an M, and as a person's games go by."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from memory_solver import Game, Matchup, Player, rate, simulate
from tests.bench.measure import report
from tests.support import calibration, careers, habits
from tests.support import memories as people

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
    before = rate(games[: len(games) // 2])
    return rate(games[len(games) // 2 :], rating=before).low > before.level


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


def carry_over(_):
    """People who are rated alone, in other kinds of game: 1,000 games of each kind."""
    cases = [(kind, board, 1000) for board in people.BOARDS for kind in people.KINDS]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(people.carried_over, *zip(*cases, strict=True)))
    for (kind, board, _), found in zip(cases, results, strict=True):
        scores = " ".join(f"{each:.0%}" for each in found.scores)
        offs = " ".join(f"{each:+.2f}" for each in found.read_off)
        words = f"cut {found.cut_after_a_preview:.0%}; scores {scores}; reads {offs}"
        report(f"{board}, {kind}", f"level {found.level:.1f}", words)


def kept_ratings(_):
    """A rating that is updated after each game: alone, against others, or a bare count."""
    with ProcessPoolExecutor() as pool:
        lives = list(pool.map(careers.career, range(300), chunksize=10))
        cut, *chances = zip(
            *pool.map(careers.second_game, range(16_000), chunksize=50), strict=True
        )
    error = np.mean([abs(steady.level - level) for level, steady, _ in lives])
    held = np.mean([steady.low <= level <= steady.high for level, steady, _ in lives])
    behind = np.mean([abs(later.level - level - 2) for level, _, later in lives])
    report("after 25 games", f"{error:.2f} off", f"held {held:.0%}; targets: 0.35 and 85%")
    report("20 games after a gain of two levels", f"{behind:.2f} off", "target: 0.5")
    report("after one game, the limit cuts", f"{np.mean(cut):.1%}", "target: 8%")
    for name, cases in zip(("three stars", "winning"), chances, strict=True):
        worst = max(abs(chance - came) for chance, came, _ in calibration.bands(cases))
        report(f"  the chance of {name}: the worst band", f"{worst:.3f}", "target: 0.07")
