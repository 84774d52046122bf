from dataclasses import replace

import pytest

from memory_solver import (
    Basis,
    Flip,
    Game,
    GameFinished,
    GameState,
    Leave,
    OraclePlayer,
    Reason,
    Rules,
    Show,
    Skip,
    advise,
    best_move,
    review,
    validate,
)
from tests.support.mixes import Mix
from tests.support.reference import PACK
from tests.support.samples import sample

BOARD = list("abcdefgh") * 2


@pytest.mark.parametrize("snapshots", [False, True])
@pytest.mark.parametrize("capacity", [0, 1, 2, 3, None])
def test_advice_is_legal_to_the_last_card_under_any_rules(capacity, snapshots):
    for seed in sample(range(30 * snapshots, 30 * snapshots + 30), range(60)):
        mix = Mix(seed).open()
        for _ in range(3000):
            if mix.referee.finished:
                break
            if snapshots or len(mix.game.flips) > 60:
                mix.game = replace(mix.game, start=validate(mix.game).state, flips=[])
            advice = advise(mix.game, capacity, seed=seed)
            assert set(advice.candidates) <= set(mix.referee.legal_flips()), seed
            assert set(dict(advice.memory)) <= mix.referee.shown
            seen_duds = {p for p, face in validate(mix.game).state.seen if face in mix.game.duds}
            assert not seen_duds & set(advice.candidates)
            stray = mix.rng.random() < 0.05
            assert mix.play(mix.any_action() if stray else {"position": advice.position}) is None
        assert validate(mix.game).finished, seed


def test_a_review_covers_every_flip_under_any_rules():
    for seed in range(200):
        game = Mix(seed).open(30).game
        flips = [action.position for action in game.flips if isinstance(action, Flip)]
        assert [flip.position for flip in review(game, seed % 4 or None).flips] == flips


@pytest.mark.parametrize(
    ("game", "candidates"),
    [
        (
            Game(board=list("abcabcabc"), group_size=3, flips=[Show(p) for p in (0, 3, 6, 1, 4)]),
            [0, 3, 6],
        ),
        (Game(board=list("abcabcabc"), group_size=3, flips=[Show(3), Show(6), 0]), [3, 6]),
        (Game(board=list("aabaab"), sides=[0, 0, 0, 1, 1, 1], flips=[Show(1), Show(4), 0]), [4]),
        (Game(board=list("xxabab"), duds=["x"], flips=[Show(p) for p in (0, 1, 2, 4)]), [2, 4]),
    ],
)
def test_a_known_group_is_taken(game, candidates):
    advice = advise(replace(game, players=5))
    assert (advice.reason, advice.candidates, advice.basis) == (
        Reason.TAKE_PAIR,
        candidates,
        "heuristic",
    )


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (Game(board=BOARD, turn_all=True, duds=["absent"]), best_move(8, 0, 7).value),
        (Game(board=BOARD, flips=[Show(0), 1, Skip()]), best_move(8, 2, 7).value),
        (Game(board=BOARD, players=3, flips=[Leave(0)]), best_move(8, 0, 7).value),
        (Game(board=BOARD, flips=[Leave(0)]), best_move(8, 0, 7, "solo").value),
        (Game(match="rank_color", size=54, jokers=True), best_move(27, 0, 7).value),
        (
            Game(board=BOARD, flips=[0, Show(1)]),
            advise(Game(board=BOARD, flips=[Show(1), 0]), 7).value,
        ),
    ],
)
def test_advice_stays_solved_where_a_table_applies(game, value):
    advice = advise(game, 7)
    assert (advice.basis, advice.value) == (Basis.SOLVED, pytest.approx(value))


def test_the_score_of_a_player_who_left_is_no_lead():
    game = Game(board=BOARD, players=3, flips=[0, 8, 1, 9, Leave(0)])
    assert advise(game, 7, "win").value == pytest.approx(best_move(6, 0, 7, "win").value)


def test_a_small_memory_clears_52_cards_in_fours():
    state, player = GameState(PACK, Rules(match="rank", group_size=4)), OraclePlayer(3, seed=1)
    while not state.finished:
        state.push(player.choose(state))
    assert state.flips_made < 4000
    with pytest.raises(GameFinished):
        player.choose(state)


def test_a_player_follows_a_copy_that_goes_its_own_way():
    state, player = GameState(BOARD), OraclePlayer()
    state.push(0)
    twin = state.copy()
    for game, partner in ((state, 1), (twin, 2)):
        game.push(partner)
        game.push(partner + 8)
        assert player.choose(game) == partner
        assert set(player.memory.slots) == {"a", BOARD[partner]}
