import random

import pytest

from memory_solver import (
    Game,
    IllegalFlip,
    Move,
    Objective,
    Passing,
    Reason,
    best_move,
    review,
)
from tests.support.play import DECKS, bot, game_at, play

BOARD = list("abcdefgh") * 2


@pytest.mark.parametrize("deck", ["pairs", "fours", "mixed"])
@pytest.mark.parametrize("objective", [Objective.MARGIN, Objective.WIN])
@pytest.mark.parametrize("capacity", [0, 1, 2, 3, None])
def test_the_advisors_own_game_costs_nothing(deck, objective, capacity):
    rng, (match, cards) = random.Random(1), DECKS[deck]
    for seed in range(5):
        cards = rng.sample(cards, len(cards))
        choose = bot(capacity, objective, passing=Passing.ALWAYS, seed=seed, stop_at_stalemate=True)
        game, _ = play(Game(match=match, board=cards), cards, choose)
        found = review(game, capacity, objective)
        assert {(f.cost, f.comment) for f in found.flips} == {(0, None)}
        assert sum(total.flips_judged for total in found.totals) == len(game.flips)


@pytest.mark.parametrize("second", [12, 13, 14])
def test_a_wrong_move_costs_what_the_table_says_however_lucky_it_was(second):
    """At (26, 5) the second card should be a known one. The first of these happens to match."""
    board = [*range(5), *range(5), 5, 6, 6, 5, *(7 + card // 2 for card in range(38))]
    flips = review(Game(board=board, flips=[0, 1, 2, 3, 4, 0, 10, second + 1]), 7).flips
    moves = best_move(26, 5, 7).moves
    # The table's gap is an average over first cards, and a first card that hits leaves no choice.
    gap = (moves[Move.ONE_NEW] - moves[Move.TWO_NEW]) / (1 - 5 / 47)
    assert [flip.cost for flip in flips[-2:]] == [0, pytest.approx(gap)]
    assert (flips[-1].played, flips[-1].best) == (Reason.NEW_CARD, Reason.SAFE_CARD)


def test_an_overlooked_pair_is_called_out():
    found = review(Game(board=BOARD, flips=[0, 1, 8, 2, 3, 4]))
    missed_partner, left_lying = found.flips[3:5]
    assert missed_partner[:5] == (1, 2, Reason.NEW_CARD, Reason.TAKE_PAIR, 0)
    for flip in (missed_partner, left_lying):
        assert flip.overlooked_pair
        assert flip.cost > 1
        assert flip.comment == "A known pair was overlooked."
    assert [total.pairs_overlooked for total in found.totals] == [1, 1]
    assert found.totals[1].cost == missed_partner.cost


def test_a_pair_beyond_that_memory_was_not_overlooked():
    assert not any(
        f.overlooked_pair for f in review(Game(board=BOARD, flips=[0, 1, 8, 2]), 1).flips
    )


def test_taking_a_pair_too_early_is_a_mistake_with_four_of_a_kind():
    first, second = review(game_at([(2, 4), (1, 2)], flips=[0, 1])).flips
    assert (first.best, first.cost, second.cost) == (Reason.NEW_CARD, pytest.approx(3 - 5 / 3), 0)


def test_alone_a_wasted_attempt_costs_one():
    found = review(Game(board=BOARD, players=1, flips=[0, 1, 0, 1]))
    assert found.objective is Objective.SOLO
    assert found.totals[0].cost == pytest.approx(1)


def test_without_a_model_pairs_are_still_called_out():
    found = review(Game(board=BOARD, players=3, flips=[0, 1, 8, 2]))
    assert {flip.cost for flip in found.flips} == {None}
    assert found.totals[1] == (1, 0, 0, 1)


def test_an_illegal_game_is_refused_before_any_table_is_asked_for():
    with pytest.raises(IllegalFlip, match=r"flips\[3\]"):
        review(Game(board=BOARD, flips=[0, 1, 2, 2]), tables=None)
