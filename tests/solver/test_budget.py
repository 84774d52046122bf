import random
import sys
from dataclasses import replace

import pytest

from memory_solver import Bot, Game, Opponent, Seen, Snapshot, advise, play, review
from memory_solver.budget import LEAST_SEARCH_STEPS, SEARCH_STEPS, Budget


def test_a_watch_stops_a_review_and_a_play():
    for ask in (review, lambda game, **options: play(game, [Bot(0, 0), Bot(1, 0)], **options)):
        calls = iter(range(5))
        with pytest.raises(StopIteration):
            ask(
                Game(board=list(range(20)) * 2, flips=[0, 1] * 100),
                budget=Budget(watch=calls.__next__),
            )


def test_play_gives_what_its_budget_allowed():
    game, bots = Game(board=list(range(20)) * 2), [Bot(0, 3), Bot(1, 3)]
    part = play(game, bots, seed=1, budget=Budget(1000)).flips
    assert 0 < len(part) < 20
    assert part == play(game, bots, seed=1).flips[: len(part)]


def test_all_flips_share_one_search_and_asking_again_changes_nothing():
    board = random.Random(2).sample(list(range(26)) * 2, 52)
    played = play(Game(board=board), [Bot(0, 4), Bot(1, 4)], seed=2).flips
    game, budgets = Game(board=board, flips=[f.position for f in played]), [Budget(), Budget()]
    first, again = (review(game, opponent=Opponent(5), budget=b) for b in budgets)
    assert (first, budgets[0].spent) == (again, budgets[1].spent)
    assert (
        SEARCH_STEPS <= budgets[0].searched <= SEARCH_STEPS + 2 * len(played) * LEAST_SEARCH_STEPS
    )


def calls_made(ask, game):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        ask(game)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("shown", [0.5, 1])
@pytest.mark.parametrize(
    "ask",
    [
        lambda game: review(replace(game, flips=[0])),
        lambda game: advise(game, level=9),
        lambda game: advise(game, 3),
    ],
)
def test_work_grows_as_the_board_does_even_with_one_key_on_two_sides(ask, shown):
    def game(cards):
        start = Snapshot(seen=[Seen(at, "a") for at in range(int(cards * shown))])
        return Game(
            board=["a"] * cards, sides=[2 * at // cards for at in range(cards)], start=start
        )

    assert calls_made(ask, game(4000)) < 12 * calls_made(ask, game(400))
