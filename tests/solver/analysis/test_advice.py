from dataclasses import replace

import pytest

from memory_solver import (
    Basis,
    Flip,
    Game,
    GameFinished,
    IllegalFlip,
    Match,
    Move,
    Objective,
    Passing,
    Reason,
    Snapshot,
    advise,
    best_move,
    table_rows,
    validate,
)
from tests.support.play import game_at
from tests.support.reference import PACK
from tests.support.search import Search, lay_out

BOARD = list("abcdefgh") * 2
FIVE_KNOWN = [0, 1, 2, 3, 4, 0]
"""Leaves (8, 5), where a pass is best."""


def singles(n, k, lead=0, **options):
    return game_at([(1, 2)] * k, [2] * (n - k), lead, **options)


@pytest.mark.parametrize("capacity", [0, 1, 2, 7, None])
@pytest.mark.parametrize(
    ("objective", "lead"), [("margin", 0), ("win", -1), ("win", 2), ("solo", 0)]
)
def test_advice_plays_the_tables_move_at_the_tables_value(capacity, objective, lead):
    for n, k, move, value in table_rows(12, capacity, objective, lead):
        game = singles(n, k, lead, players=1 if objective == "solo" else 2)
        first = advise(game, capacity, objective)
        assert first.value == pytest.approx(value, abs=1e-11)
        assert first.reason == (Reason.PASS if move == Move.PASS else Reason.NEW_CARD)
        if move != Move.PASS and k < n:
            second = advise(replace(game, flips=[2 * k]), capacity, objective)
            assert second.reason == (Reason.SAFE_CARD if move == Move.ONE_NEW else Reason.NEW_CARD)


def test_a_known_pair_left_lying_is_taken():
    game = Game(board=BOARD, flips=[0, 1, 2, 8, 3, 4])
    first = advise(game)
    assert (first.reason, first.candidates) == (Reason.TAKE_PAIR, [0, 8])
    assert first.value == pytest.approx(1 + best_move(7, 4).value)
    second = advise(replace(game, flips=[*game.flips, 8]))
    assert (second.reason, second.candidates, second.value) == (Reason.TAKE_PAIR, [0], first.value)


def test_a_forgotten_card_is_a_new_card():
    advice = advise(Game(board=BOARD, flips=[0, 1, 2, 3, 8]), 2)
    assert advice.memory == [(3, "d"), (8, "a")]
    assert advice.reason == Reason.NEW_CARD
    assert advice.candidates == [position for position in range(16) if position not in (3, 8)]


def test_with_no_memory_the_face_up_card_is_still_in_sight():
    advice = advise(Game(board=BOARD, flips=[0]), 0)
    assert (advice.memory, advice.candidates) == ([], list(range(1, 16)))


def test_positions_with_pairs_lying_have_the_value_that_a_search_finds():
    search = Search(None)
    for slots in ([(2, 2), (1, 2)], [(3, 4), (1, 4)], [(4, 4), (2, 2), (1, 2)], [(3, 4), (2, 4)]):
        assert advise(game_at(slots, [2])).value == pytest.approx(search.value(lay_out(slots, [2])))


@pytest.mark.parametrize(
    ("flips", "passing", "reason", "stalemate"),
    [
        ([], Passing.ONCE, Reason.PASS, False),
        ([1], Passing.ONCE, Reason.PASS, False),
        ([], Passing.NEVER, Reason.NEW_CARD, False),
        ([1], Passing.NEVER, Reason.NEW_CARD, False),
        ([1, 2], Passing.ONCE, Reason.NEW_CARD, True),
        ([1, 2, 3], Passing.ONCE, Reason.NEW_CARD, True),
        ([1, 2], Passing.ALWAYS, Reason.PASS, True),
    ],
)
@pytest.mark.parametrize("as_snapshot", [False, True])
def test_passing(flips, passing, reason, stalemate, as_snapshot):
    game = Game(board=BOARD, flips=FIVE_KNOWN + flips)
    if as_snapshot:
        game = Game(board=BOARD, start=validate(game).state)
    advice = advise(game, 7, passing=passing)
    assert (advice.reason, advice.stalemate, advice.value) == (reason, stalemate, 0)


def test_playing_to_win_answers_a_pass_by_the_score():
    ahead = advise(singles(8, 5, -1, flips=[0, 2]), 7, Objective.WIN, passing=Passing.ALWAYS)
    assert (ahead.reason, ahead.stalemate, ahead.value) == (Reason.PASS, True, 1)
    behind = advise(singles(8, 5, 1, flips=[0, 2]), 7, Objective.WIN, passing=Passing.ALWAYS)
    assert (behind.reason, behind.stalemate) == (Reason.NEW_CARD, False)


def test_a_seed_fixes_the_draw_and_no_seed_spreads_it():
    game = Game(board=BOARD)
    assert len({advise(game, seed=0).position for _ in range(20)}) == 1
    assert {advise(game, seed=seed).position for seed in range(300)} == set(range(16))
    assert len({advise(game).position for _ in range(40)}) > 1


def test_one_player_is_given_the_par():
    advice = advise(Game(size=52, players=1), 7)
    assert (advice.objective, advice.value) == (Objective.SOLO, pytest.approx(62.4510893557))


@pytest.mark.parametrize(
    ("game", "objective"),
    [
        (Game(size=16, players=3), None),
        (Game(size=16, extra_turn=False), None),
        (Game(size=8), Objective.SOLO),
        (Game(size=8, players=1), Objective.WIN),
        (Game(board=list("abcdefgh") * 6), None),
        (Game(match=Match.RANK, size=52, start=Snapshot(taken=[0, 1], scores=[1, 0])), None),
    ],
)
def test_what_no_model_covers_is_marked(game, objective):
    advice = advise(game, 7, objective)
    assert (advice.basis, advice.value, advice.reason) == (Basis.HEURISTIC, None, Reason.NEW_CARD)


def test_the_rule_of_thumb_takes_pairs_and_gives_little_away():
    def advice(*flips):
        return advise(Game(board=BOARD, players=5, flips=flips))

    assert advice(0, 1, 2, 8).candidates == [0, 8]
    assert advice(0, 1, 8).candidates == [0]
    assert (advice(0, 1, 2).reason, advice(0, 1, 2).candidates) == (Reason.SAFE_CARD, [0, 1])
    assert advice(0, 1, 2, 3, 0).reason == Reason.NEW_CARD
    every_key_known = Game(board=list("abcabc"), players=5, flips=[0, 1, 2])
    assert advise(every_key_known).reason == Reason.NEW_CARD


def test_knowing_the_deal_adds_nothing():
    flips = [Flip(position, PACK[position]) for position in (0, 1, 2, 9, 14, 30, 8)]
    with_deal = advise(Game(match=Match.RANK, board=PACK, flips=flips), 3, seed=1)
    assert advise(Game(match=Match.RANK, size=52, flips=flips), 3, seed=1) == with_deal


def test_an_illegal_or_finished_game_names_the_flip():
    with pytest.raises(IllegalFlip, match=r"flips\[2\].*already_taken"):
        advise(Game(board=BOARD, flips=[0, 8, 0]))
    with pytest.raises(GameFinished, match=r"flips\[1\]"):
        advise(Game(board=["a", "a"], flips=[0, 1]))
