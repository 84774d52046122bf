"""The review that a game between people gets by default."""

import math
import statistics
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Budget,
    End,
    Game,
    Leave,
    Reason,
    Skip,
    forecast,
    rate,
    review,
    validate,
)
from memory_solver.errors import TooMuchWork
from tests.support.calibration import gain_of_a_perfect_memory
from tests.support.mixes import Mix
from tests.support.people import DECKS, PAIRS, played, totals
from tests.support.samples import sample

BOARD = list("abcdefgh") * 2


def test_a_mistake_says_what_it_cost_and_what_became_of_the_match():
    game = Game(board=BOARD, flips=[0, 1, 8, 2, Skip(), 3, 4, 8, 0], levels=[5, 5])
    found = review(game)
    wrong = [flip for flip in found.flips if flip.overlooked_pair]
    assert [(f.index, f.best, f.taken_by, f.taken_at) for f in wrong] == [
        (3, Reason.TAKE_PAIR, 0, 8),
        (5, Reason.TAKE_PAIR, 0, 8),
    ]
    assert wrong[0].cost == pytest.approx(0.4, abs=0.35)  # 20,000 play-outs give 0.4.
    assert {flip.cost for flip in found.flips if flip not in wrong} == {0}
    assert found.totals[1][1:7] == (sum(flip.cost for flip in wrong), 4, 2, 2, 2, 0)
    assert review(replace(game, flips=game.flips[:4])).flips[3].taken_by is None


def test_a_cost_is_against_the_real_opponent():
    """Level 9 takes the pair that was left, and level 0 hardly ever finds it."""

    def cost(level):
        return review(Game(board=BOARD, flips=[0, 1, 8, 2], bots=[Bot(0, level)])).flips[3].cost

    assert cost(9) >= 1 > 0.5 > cost(0)


def test_the_face_of_an_unseen_card_changes_no_cost():
    costs = {
        review(Game(board=BOARD, flips=[0, 1, 8, second], levels=[6, 6])).flips[3].cost
        for second in (2, 3, 9)
    }
    assert len(costs) == 1


@pytest.mark.parametrize("name", DECKS)
@pytest.mark.parametrize("level", [9, 10])
def test_someone_who_forgets_nothing_makes_no_mistake(name, level):
    for seed in range(sample(6, 20)):
        total = review(played(DECKS[name], [level, 7], seed, with_bots=True)).totals[0]
        assert (total.cost, total.mistakes, total.accuracy) == (0, 0, 1), seed


@pytest.mark.parametrize(
    ("name", "levels"),
    [("pairs", [4, 4]), ("pairs", [7, 4]), *sample([], [("pairs", [2, 2]), ("pairs", [6, 6])])],
)
@pytest.mark.many_games
def test_costs_add_up_to_what_a_perfect_memory_gains(name, levels):
    games = [replace(played(DECKS[name], levels, n), levels=levels) for n in range(sample(40, 80))]
    costs = [review(game).totals[0].cost for game in games]
    gain = gain_of_a_perfect_memory(DECKS[name], levels)
    error = 2 * statistics.stdev(costs) / len(costs) ** 0.5
    assert 0.7 * gain - error < statistics.mean(costs) < 1.15 * gain + error


def test_the_forecasts_are_those_of_each_point():
    game = replace(played(PAIRS, [5, 6], 1), levels=[5, 6])
    found, end = review(game), validate(game)
    assert [point.index for point in found.forecasts] == list(range(0, len(game.flips) + 1, 2))
    for index, wins, draws in found.forecasts[::4]:
        there = forecast(replace(game, flips=game.flips[:index]))
        assert (*wins, draws) == pytest.approx((*there.wins, there.draws), abs=0.04)
    assert found.forecasts[-1].wins == [end.winners == [seat] for seat in (0, 1)]


@pytest.mark.parametrize(("last", "wins"), [([], [1, 0]), ([3], [1, 0]), ([Leave(0)], [0, 1])])
def test_the_last_forecast_of_a_game_that_was_ended_is_its_result(last, wins):
    flips = [0, 8, 1, 2, *last, End()]
    found = review(Game(board=BOARD, flips=flips, levels=[3, 9])).forecasts
    assert [point.index for point in found] == [0, 2, 4, len(flips)]
    assert found[-1][1:] == (wins, 0)


@pytest.mark.parametrize("players", [5, 16])
def test_any_number_of_players_is_judged(players):
    found = review(played(PAIRS, [5] * players, 1))
    assert None not in [flip.cost for flip in found.flips]
    assert (found.basis, sum(total.cost or 0 for total in found.totals) > 3) == ("simulated", True)


@pytest.mark.parametrize(
    "asked", [{"capacity": math.inf}, {"objective": "margin"}, {"level": 10}], ids=str
)
def test_asking_for_best_play_gets_it(asked):
    found = review(Game(board=BOARD, flips=[0, 1, 8, 2], levels=[0, 0]), **asked)
    assert (found.basis, found.forecasts, found.flips[3].cost > 0.2) == ("solved", [], True)


def test_a_bot_whose_tactics_are_left_out_makes_it_approximate():
    game = Game(board=list("aaabbb"), group_size=3, flips=[0, 3], bots=[Bot(1, 10)])
    assert review(game).basis == "approximate"


def test_a_game_in_two_parts_is_reviewed_and_rated_as_the_whole():
    compared = 0
    for seed in range(sample(80, 300)):
        mix = Mix(seed)
        players, boards = mix.referee.players, [mix.game.board]
        while len(mix.game.flips) < 24 and not mix.referee.finished:
            mix.play(mix.any_action_or_new_event())
            boards.append(mix.game.board and mix.faces)
        game = replace(mix.game, levels=[6, 4, 7, 5][:players])
        cut = mix.rng.randrange(len(boards))
        first = replace(game, flips=game.flips[:cut])
        state = validate(first).state
        rest = replace(game, board=boards[cut], start=state, flips=game.flips[cut:])
        whole, parts = rate([game]), rate([rest, first])
        assert totals(parts) == pytest.approx(totals(whole)), seed
        reviews = [review(each) for each in (first, rest, game)]
        # An attempt is judged as a whole, and a peek counts only once its card is no secret.
        if state.face_up is None and all(each.basis != "approximate" for each in reviews):
            costs = [[flip.cost for flip in each.flips] for each in reviews]
            assert costs[0] + costs[1] == pytest.approx(costs[2]), seed
            compared += 1
    assert compared > 20


def test_a_long_game_gets_fewer_play_outs_before_it_is_refused():
    game = replace(played({"board": list(range(26)) * 2}, [2, 2], 1), levels=[2, 2])
    found = review(game, budget=(budget := Budget(4_000_000)))
    assert (None in [flip.cost for flip in found.flips], budget.used_up) == (False, False)


@pytest.mark.parametrize("capacity", [None, 7])
def test_a_refusal_comes_before_the_work_and_what_it_offers_fits(capacity):
    game = Game(board=list(range(26)) * 2, flips=[0, 1, 2, 26] * 2000, levels=[4, 4])
    with pytest.raises(TooMuchWork, match="review the first") as refusal:
        review(game, capacity, budget=(budget := Budget(400_000)))
    assert budget.spent < 5000
    fits = int(refusal.value.message.split("first ")[1].split(",")[0])
    found = review(replace(game, flips=game.flips[:fits]), capacity, budget=Budget(400_000))
    assert len(found.flips) == fits > 100
