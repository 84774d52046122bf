import random
from dataclasses import replace

import pytest

from memory_solver import Bot, Flip, Game, InputError, advise, play, validate
from tests.support.mixes import Mix
from tests.support.reference import PACK
from tests.support.samples import sample

ABAB = list("abab")
KINDS = [{"level": 2}, {"level": 6.5}, {"level": 10}, {"capacity": 2}, {"objective": "win"}]


def bots_for(mix):
    seats = mix.rng.sample(range(mix.game.players), mix.rng.randint(1, mix.game.players))
    return {seat: mix.rng.choice(KINDS) for seat in seats}


def test_play_is_advise_flip_by_flip():
    for seed in range(sample(90, 300)):
        mix = Mix(seed, with_board=True).open()
        game, bots = replace(mix.game, levels=None), bots_for(mix)
        if seed % 2:
            game = replace(game, start=validate(game).state, flips=[])
        verdict, flips = play(game, [Bot(seat, **kind) for seat, kind in bots.items()], seed=seed)
        for flip in flips[:60]:
            advice = advise(game, **bots[flip.player], seed=seed)
            assert flip[:2] + flip[3:] == (
                advice.player,
                advice.position,
                advice.reason,
                advice.stalemate,
            )
            game = replace(game, flips=[*game.flips, Flip(flip.position, flip.card)])
        game = replace(game, flips=[*game.flips, *(flip.position for flip in flips[60:])])
        assert verdict == validate(game)
        assert verdict.finished or verdict.state.player not in bots


def test_a_bot_never_uses_a_face_that_was_not_shown():
    compared = 0
    for seed in range(150):
        mix = Mix(seed, with_board=True).open(6)
        mix.game = replace(mix.game, levels=None)
        board, sides = list(mix.faces), mix.game.sides
        hidden = [p for p, face in enumerate(board) if face and p not in mix.referee.shown]
        for side in (0, 1):
            places = [p for p in hidden if (sides[p] if sides else 0) == side]
            for place, other in zip(places, mix.rng.sample(places, len(places)), strict=True):
                board[place] = mix.faces[other]
        bots = [Bot(seat, **kind) for seat, kind in bots_for(mix).items()]
        games = mix.game, replace(mix.game, board=board)
        for one, other in zip(*(play(game, bots, seed=seed).flips for game in games), strict=False):
            assert (one.position, one.reason) == (other.position, other.reason), seed
            compared += board != mix.faces
            if one.card != other.card:
                break
    assert compared > 100


def test_an_illegal_or_finished_game_is_an_answer_with_nothing_played():
    for flips, legal in (([0, 1, 9], False), ([0, 2, 1, 3], True)):
        verdict, played = play(Game(board=ABAB, flips=flips), [Bot(0), Bot(1)])
        assert (verdict.legal, played) == (legal, [])


def test_one_call_has_room_for_two_weak_bots_but_is_bounded():
    weak = [Bot(0, level=0), Bot(1, level=0)]
    game = Game(match="rank_color", board=random.Random(1).sample(PACK, 52))
    assert play(game, weak, seed=1).verdict.finished
    for pairs, most in ((100, 4000), (2000, 250)):
        verdict, flips = play(Game(board=list(range(pairs)) * 2), weak, seed=1)
        assert (verdict.finished, len(flips)) == (False, most)


@pytest.mark.parametrize(
    ("game", "bots", "field", "cure"),
    [
        (Game(size=4), [], "size", "ask advise"),
        (Game(board=ABAB), [Bot(2)], "bots[0].player", "give 0 to 1"),
        (Game(board=ABAB), [Bot(1), Bot(1)], "bots[1].player", "one for each"),
        (Game(board=ABAB), [Bot(1, 4, capacity=7)], "bots[0].level", "give one of them"),
        (Game(board=ABAB), [Bot(1, 11)], "bots[0].level", "give 0 to 10"),
    ],
)
def test_refusals(game, bots, field, cure):
    with pytest.raises(InputError) as refusal:
        play(game, bots)
    assert (refusal.value.field, cure in refusal.value.message) == (field, True)
