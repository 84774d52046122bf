import math
import random
import statistics

import pytest

from memory_solver import (
    Bot,
    Game,
    GameState,
    IllegalFlip,
    Leave,
    Move,
    Objective,
    Passing,
    Reason,
    Rules,
    advise,
    best_move,
    player_at_level,
    review,
    validate,
)
from memory_solver import play as play_bots
from tests.support.mixes import Mix
from tests.support.people import played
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
    found = review(Game(board=BOARD, flips=[0, 1, 8, 2, 3, 4]), objective="margin")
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
    first, second = review(game_at([(2, 4), (1, 2)], flips=[0, 1]), objective="margin").flips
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
    found = review(Game(board=BOARD, players=5, flips=[0, 1, 8, 2]), objective="margin")
    assert {flip.cost for flip in found.flips} == {None}
    assert found.totals[1] == (1, None, 0, 1, 1, 1, None, "margin")


def test_an_illegal_game_is_refused_before_any_table_is_asked_for():
    with pytest.raises(IllegalFlip, match=r"flips\[3\]"):
        review(Game(board=BOARD, flips=[0, 1, 2, 2]), tables=None)


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("style", [{}, {"level": 10}, {"capacity": 8}], ids=str)
def test_with_three_or_four_players_the_default_bots_games_are_clean(players, style):
    for seed in range(6):
        board, bots = (
            random.Random(seed).sample(BOARD, 16),
            [Bot(n, **style) for n in range(players)],
        )
        _, flips = play_bots(Game(board=board, players=players), bots, seed=seed)
        game = Game(board=board, players=players, flips=[f.position for f in flips])
        found = review(game, objective="margin")
        assert {flip.cost for flip in found.flips} == {0}
        assert {total.accuracy for total in found.totals if total.attempts} == {1}


def test_with_three_players_a_mistake_has_a_cost_and_no_flips_have_none():
    totals = review(
        Game(board=list("abab"), players=3, flips=[0, 1, 2, 3]), objective="margin"
    ).totals
    assert [total.cost for total in totals] == [0, pytest.approx(3), None]
    assert [total[4:7] for total in totals] == [(1, 0, 1), (1, 1, 0), (0, 0, None)]


@pytest.mark.parametrize("others", [[], [5]], ids=["alone", "against level 5"])
def test_accuracy_rises_with_the_level(others):
    def accuracy(pairs, level):
        deck = {"board": [*range(pairs)] * 2}
        games = (played(deck, [level, *others], n) for n in range(240 // pairs))
        found = (review(game, math.inf).totals[0].accuracy for game in games)
        return statistics.mean(each for each in found if each is not None)

    small, large = ([accuracy(pairs, level) for level in (2, 4, 6, 8)] for pairs in (6, 15))
    assert (small, large) == (sorted(small), sorted(large))


@pytest.mark.parametrize("capacity", [None, math.inf], ids=["as played", "against best play"])
@pytest.mark.many_games
def test_totals_and_labels_agree_with_the_attempts_under_any_rules(capacity):
    for seed in range(250):
        game = Mix(seed).open(30).game
        found, attempts = review(game, capacity), validate(game).attempts
        for total in found.totals:
            assert total.attempts == sum(each.player == total.player for each in attempts)
            assert 0 <= total.mistakes <= total.attempts
            assert (total.cost is None) == (total.flips_judged == 0)
            assert total.accuracy is None or total.accuracy == pytest.approx(
                1 - total.mistakes / total.attempts
            )
        if sum(len(each.positions) for each in attempts) == len(found.flips):
            flips = iter(found.flips)
            for attempt in attempts:
                own = [next(flips) for _ in attempt.positions]
                assert sum(flip.overlooked_pair for flip in own) <= (not attempt.matched), seed
                assert not {"pass", "new_card"} <= {flip.played for flip in own}, seed


def test_both_flips_overlook_one_pair():
    assert review(Game(board=BOARD, players=1, flips=[0, 1, 2, 8, 9, 3])).totals[0][3:6] == (
        1,
        3,
        1,
    )


@pytest.mark.parametrize("asked", [{}, {"objective": "margin"}, {"level": 10}], ids=str)
def test_once_the_only_opponent_has_left_the_rest_is_judged_as_a_game_alone(asked):
    board, rest = list("abcabc"), [2, 0, 3, 1, 0, 3, 1, 4, 2, 5]
    found = review(Game(board=board, flips=[0, 1, Leave(1), *rest]), **asked)
    alone = review(Game(board=board, players=1, flips=[0, 1, *rest]))
    assert [flip.cost for flip in found.flips] == [flip.cost for flip in alone.flips]
    assert {flip.objective for flip in found.flips[2:]} == {"solo"}
    assert found.totals[0] == alone.totals[0]
    assert found.totals[0].cost > 1
    assert advise(Game(board=board, flips=[0, 1, Leave(1)]), **asked).basis == "solved"


def test_a_known_card_and_then_a_new_one_is_no_pass():
    flips = review(Game(board=BOARD, flips=[0, 1, 0, 2, 0, 1])).flips
    assert [flip.played for flip in flips[2:]] == ["safe_card", "new_card", "pass", "pass"]


def test_an_attempt_that_matches_overlooks_nothing():
    flip = review(Game(board=list("abab"), flips=[0, 1, 2, 1, 1, 3, 0, 2])).flips[4]
    assert (flip.overlooked_pair, flip.comment) == (False, None)
