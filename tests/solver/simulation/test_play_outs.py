from collections import Counter

import numpy as np
import pytest

from memory_solver import Budget, GameState, Matchup, Player, Results, simulate
from memory_solver.game.replay import Replay
from memory_solver.models.registry import solved
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation import loop_records
from memory_solver.simulation.estimates import games_for, share_of
from memory_solver.simulation.play_outs import MOST_STEPS_OF_A_GAME, STEPS_AT_A_TIME, PlayOuts
from memory_solver.simulation.position import Position
from memory_solver.simulation.tally import tally
from tests.support.mixes import Mix, mixes

NO_LIMIT = 1e9


def mid_games():
    for seed, mix in mixes(150):
        if not (state := Replay(mix.game).course().end).finished:
            yield seed, Position.of(state)


def play_outs(position, level=None, budget=None, **options):
    levels = [level] * len(position.scores) if level is not None else [7, 3, 9, 5]
    forgettings = [Forgetting.at_level(each) for each in levels[: len(position.scores)]]
    return PlayOuts(position, forgettings, solved, budget or Budget(), **options)


def test_stopping_a_game_that_is_won_changes_no_result_and_saves_attempts():
    saved = 0
    for seed, position in mid_games():
        whole = play_outs(position).play(100, NO_LIMIT)
        short = play_outs(position, winner_only=True).play(100, NO_LIMIT)
        assert (short.wins, short.shared_wins) == (whole.wins, whole.shared_wins), seed
        saved += short.attempts_made < whole.attempts_made
    assert saved > 30


def test_the_loop_for_large_tables_plays_the_same_games_as_that_for_small_ones(monkeypatch):
    def results():
        loop_records._table.cache_clear()
        players = [Player(level=4), Player(level=8)]
        fresh = [Matchup.on(Mix(seed).game, players, preview=seed % 2) for seed in range(50)]
        fresh += [Matchup(10, (Player(capacity=5, sigma=2), Player(capacity=7)))]
        under_way = [play_outs(position).play(50, NO_LIMIT) for _, position in mid_games()]
        return [simulate(matchup, 50) for matchup in fresh] + under_way

    large, asked = loop_records._game(63), []
    with monkeypatch.context() as patch:
        patch.setattr(loop_records, "_game", lambda words: asked.append(words) or large)
        with_long_masks = results()
    assert set(asked) == {1}
    assert results() == with_long_masks


@pytest.mark.parametrize("pairs", [6, 40, 2000])
@pytest.mark.parametrize("level", [0, 9])
def test_long_play_outs_report_to_the_budget_as_they_go(pairs, level):
    reports = [0]
    budget = Budget(watch=lambda: reports.append(budget.spent))
    position = Position.of(GameState(list(range(pairs)) * 2))
    results = play_outs(position, level, budget).play(10**6, 100_000, fewest=1)
    # Dealing and playing each have that much room, and the last game is finished.
    longest = 2 * STEPS_AT_A_TIME + min(MOST_STEPS_OF_A_GAME, 20 * budget.spent / results.games)
    assert max(np.diff(reports[1:])) <= longest
    assert 100_000 <= budget.spent - reports[1] + len(reports) <= 100_000 + longest


@pytest.mark.parametrize("ci95", [0.03, 0.04])
def test_the_games_that_a_chance_is_said_to_need_are_just_enough(ci95):
    for share in np.linspace(0, 1, 101):
        games = games_for(share, ci95)
        enough, too_few = (share_of(n, share * n)[1] for n in (games, games - 1))
        assert enough <= ci95 < too_few, share


@pytest.mark.parametrize("seats", [1, 2, 3, 16])
def test_the_tally_against_a_plain_count(seats):
    rows = np.random.default_rng(seats).integers(0, 3, (500, 2 + seats))
    attempts, endings, games = rows[:, 0].tolist(), rows[:, 1].tolist(), rows[:, 2:].tolist()
    leaders = [[seat for seat in range(seats) if game[seat] == max(game)] for game in games]
    assert tally(rows) == Results(
        games=500,
        score_sums=tuple(map(sum, zip(*games, strict=True))),
        wins=tuple(leaders.count([seat]) for seat in range(seats)),
        stalemates=endings.count(1),
        cut_off=endings.count(2),
        margin_squares=sum((max(seats - 1, 1) * first - sum(rest)) ** 2 for first, *rest in games),
        games_by_attempts=Counter(attempts),
        shared_wins=tuple(sum(s in each and each != [s] for each in leaders) for s in range(seats)),
    )


@pytest.mark.parametrize("levels", [[6, 6], [7, 6], [8, 6], [8, 5], [8, 3]])
def test_the_interval_holds_although_the_games_so_far_decide_when_to_stop(levels):
    start = Position.of(GameState(list(range(8)) * 2).after([0, 1, 2, 3]))
    seats = [Forgetting.at_level(level) for level in levels]
    samples = (PlayOuts(start, seats, solved, Budget(), seed=n) for n in range(601))
    truth = next(samples).play(200_000, NO_LIMIT).wins[0] / 200_000
    runs = (each.play_until_sure(NO_LIMIT) for each in samples)
    chances, widths = np.array([each.share(each.wins[0]) for each in runs]).T
    assert np.mean(abs(chances - truth) <= widths) >= 0.92
    assert chances.mean() == pytest.approx(truth, abs=0.005)
