"""A deck whose places are secret, and a game that the app ends."""

import random
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    End,
    Flip,
    Game,
    GameFinished,
    Matchup,
    Player,
    SetupError,
    Shuffle,
    Snapshot,
    advise,
    par,
    play,
    rate,
    review,
    simulate,
    validate,
)
from tests.support.mixes import Mix
from tests.support.people import totals

ABAB = list("abab")
MIXED = list("aaaabbcc")


@pytest.mark.many_games
def test_every_operation_answers_a_deck_as_it_does_the_board():
    compared = 0
    for seed in range(120):
        mix = Mix(seed, with_board=True)
        if None in mix.faces:
            continue
        deck = random.Random(seed).sample(mix.faces, len(mix.faces))
        secret = replace(mix.game, board=None, deck=deck)
        assert par(secret) == par(mix.game)
        levels = [Player(level=5)] * 3
        assert simulate(Matchup.on(secret, levels), 9) == simulate(Matchup.on(mix.game, levels), 9)
        game = mix.open(25).game
        if seed % 2:
            game = replace(game, start=validate(game).state, flips=[])
        secret = replace(game, board=None, deck=deck)
        assert (validate(secret), review(secret)) == (validate(game), review(game)), seed
        assert rate([secret]) == rate([game]), seed
        for style in ({}, {"capacity": 2}, {"level": 5}) * (not mix.referee.finished):
            assert advise(secret, **style, seed=1) == advise(game, **style, seed=1), seed
            compared += 1
    assert compared > 100


@pytest.mark.parametrize(
    ("deck", "rules", "cards"),
    [
        (MIXED, {}, "bbb"),
        (MIXED, {}, "aaaaa"),
        (MIXED, {}, "z"),
        ([*ABAB, "x"], {"duds": ["x", "y"]}, "xx"),
        ([*ABAB, "x"], {"duds": ["x", "y"]}, "y"),
        (["9H", "9S", "QH", "QS"], {"match": "rank"}, ["9D"]),
        (["9H", "9S", "QH", "QS"], {"match": "rank"}, ["9H", "9H"]),
    ],
)
def test_a_card_that_the_deck_has_run_out_of(deck, rules, cards):
    flips = [{"event": "show", "position": at, "card": card} for at, card in enumerate(cards)]
    violation = validate(Game(deck=deck, flips=flips, **rules)).violation
    assert (violation.code, violation.index) == ("impossible_card", len(cards) - 1)


def test_a_deck_is_shuffled_and_resumed():
    flips = [Flip(0, "a"), Flip(1, "a"), Flip(2, "b"), Shuffle(), Flip(2, "a"), Flip(3, "a")]
    assert validate(Game(deck=MIXED, size=8, flips=flips)).pairs_left == 2
    saved = Game(deck=MIXED, players=1, start=Snapshot(taken=[0, 1]))
    assert advise(saved).basis == "heuristic"


@pytest.mark.parametrize(
    ("game", "field", "cure"),
    [
        (Game(deck=ABAB, board=ABAB), "deck", "otherwise deck"),
        (Game(deck=ABAB, size=6), "size", "leave size out"),
        (Game(deck=list("aabbb")), "deck", "'b' has an odd count"),
        (Game(deck=ABAB, group_size=3), "deck", "group_size"),
        (Game(deck=[*ABAB, ""]), "deck[4]", "leave it out"),
        (Game(deck=ABAB, sides=[0, 0, 0, 1]), "sides", "either side"),
        (Game(size=8, packs=2), "packs", "as deck"),
        (Game(board=[*ABAB, "joker"]), "board", "wild cards are not supported"),
        (Game(board=list("aabbb")), "board", "wild cards are not supported"),
        (Game(board=["9H", "9S", "X1"], match="rank"), "board[2]", "wild cards are not supported"),
        (Game(board=["9H", "9S", "X1"], match="rank", jokers=True), "board", "wild cards are not"),
        (Game(size=53, match="rank"), "size", "wild cards are not supported"),
        (Game(size=6, group_size=3, sides=[0, 1] * 3), "sides", "not supported"),
    ],
)
def test_a_refusal_names_a_cure_that_keeps_the_game(game, field, cure):
    with pytest.raises(SetupError) as refusal:
        validate(game)
    assert (refusal.value.field, cure in refusal.value.message) == (field, True)


def test_an_ended_game_is_won_by_score_but_never_alone():
    game = Game(board=list("abcabc"), flips=[0, 3, 1, End()])
    verdict = validate(game)
    assert (verdict.finished, verdict.winners, verdict.pairs_left) == (True, [0], 2)
    assert (verdict.state.face_up, len(verdict.attempts)) == (None, 1)
    assert validate(replace(game, players=1)).winners == []
    assert validate(replace(game, flips=[End()])).winners == [0, 1]


@pytest.mark.parametrize("from_a_snapshot", [False, True])
def test_nothing_is_played_after_the_end(from_a_snapshot):
    game = Game(board=list("abcabc"), flips=[0, 1, End()])
    if from_a_snapshot:
        game = replace(game, start=validate(game).state, flips=[])
    for later in (2, End()):
        assert validate(game, [later]).violation.code == "game_over"
    assert play(game, [Bot(0), Bot(1)]).flips == []
    with pytest.raises(GameFinished, match="ends the game"):
        advise(game)


def test_an_ended_game_is_reviewed_and_rated_as_it_stands():
    game = Game(board=list("abcabc"), players=1, flips=[0, 1, 3, 2, 4])
    ended = replace(game, flips=[*game.flips, End()])
    assert review(ended) == review(game)
    found, so_far = rate([ended]).games[0], rate([game]).games[0]
    assert totals(found)[3:] == totals(so_far)[3:]
    assert (found.finished, found.attempts, found.pairs_left) == (True, 2, 3)
    assert found.level == pytest.approx(so_far.level, abs=1.5)
