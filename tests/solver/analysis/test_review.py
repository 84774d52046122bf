import random

import pytest

from memory_solver import (
    Game,
    GameState,
    IllegalFlip,
    Move,
    Objective,
    Passing,
    Reason,
    Rules,
    best_move,
    player_at_level,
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
        found = review(game, capacity, objective, passing=Passing.ALWAYS)
        assert review(game, capacity, objective) == found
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
        assert flip.comment.startswith("A known pair was overlooked. ")
    assert [total.pairs_overlooked for total in found.totals] == [1, 1]
    assert found.totals[1].cost == missed_partner.cost


def test_a_pair_beyond_that_memory_was_not_overlooked():
    assert not any(
        f.overlooked_pair for f in review(Game(board=BOARD, flips=[0, 1, 8, 2]), 1).flips
    )


def test_taking_a_pair_too_early_is_a_mistake_with_four_of_a_kind():
    first, second = review(game_at([(2, 4), (1, 2)], flips=[0, 1])).flips
    assert (first.best, first.cost, second.cost) == (Reason.NEW_CARD, pytest.approx(3 - 5 / 3), 0)


@pytest.mark.parametrize("deck", ["pairs", "fours", "mixed"])
@pytest.mark.parametrize("capacity", [2, 3, 5, None])
def test_alone_each_repeated_miss_costs_exactly_one_attempt(deck, capacity):
    rng, (match, cards), repeats = random.Random(1), DECKS[deck], 0
    for _ in range(30):
        board = rng.sample(cards, len(cards))
        state, flips, repeated = GameState(board, Rules(match=match, players=1)), [], []
        while not state.finished and len(flips) < 40:
            last = state.attempts[-1] if state.attempts else None
            turned = rng.sample(state.legal_flips(), 2)
            if last and not last.matched and rng.random() < 0.5:
                repeated.append(len(flips))
                turned = rng.sample(last.positions, 2)
            for position in turned:
                state.push(position)
            flips += turned
        found = review(Game(match=match, board=board, players=1, flips=flips), capacity).flips
        for first in repeated:
            assert found[first].cost + found[first + 1].cost == pytest.approx(1)
            assert all(flip.comment for flip in found[first : first + 2] if flip.cost)
        repeats += len(repeated)
    assert repeats > 100


def test_taking_a_pair_that_was_shown_long_ago_is_called_that():
    last = review(Game(board=list("abcdeabcde"), flips=[0, 1, 2, 3, 5, 0]), 3).flips[-1]
    assert (last.played, last.best, last.cost, last.comment) == ("take_pair", "take_pair", 0, None)


@pytest.mark.parametrize("objective", ["margin", "win"])
@pytest.mark.parametrize("capacity", [0, 2, 3, 7])
def test_a_player_who_never_forgets_is_never_charged_for_it(capacity, objective):
    for seed in range(20):
        board = random.Random(seed).sample(BOARD, 16)
        state, player, flips, taking = GameState(board), player_at_level(9, seed=seed), [], []
        while not state.finished:
            taking.append(player.decide(state).reason is Reason.TAKE_PAIR)
            flips.append(player.choose(state))
            state.push(flips[-1])
        found = review(Game(board=board, flips=flips), capacity, objective).flips
        takes = {
            (f.played, f.cost, f.comment) for f, took in zip(found, taking, strict=True) if took
        }
        assert takes == {(Reason.TAKE_PAIR, 0, None)}


def test_a_safe_card_from_long_ago_is_still_safe():
    board = list(range(26)) * 2
    old, unseen = (
        review(Game(board=board, flips=[*range(11), last]), 7).flips[-1] for last in (0, 20)
    )
    assert (old.played, old.cost) == (Reason.SAFE_CARD, 0)
    assert (unseen.played, unseen.best, unseen.cost > 0) == (
        Reason.NEW_CARD,
        Reason.SAFE_CARD,
        True,
    )


def test_without_a_model_pairs_are_still_called_out():
    found = review(Game(board=BOARD, players=3, flips=[0, 1, 8, 2]))
    assert {flip.cost for flip in found.flips} == {None}
    assert found.totals[1] == (1, 0, 0, 1)


def test_an_illegal_game_is_refused_before_any_table_is_asked_for():
    with pytest.raises(IllegalFlip, match=r"flips\[3\]"):
        review(Game(board=BOARD, flips=[0, 1, 2, 2]), tables=None)
