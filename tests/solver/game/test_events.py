"""A preview, a private peek and a shuffle, in every operation and from a snapshot."""

from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Flip,
    Game,
    Opponent,
    SetupError,
    Show,
    Shuffle,
    advise,
    play,
    rate,
    review,
    validate,
)
from tests.support.mixes import Mix

BOARD = list("abcdabcd")


@pytest.mark.parametrize("first_seed", [0, 60])
@pytest.mark.many_games
def test_everyone_goes_by_what_they_saw_also_from_a_snapshot(first_seed):
    secrets = 0
    for seed in range(first_seed, first_seed + 60):
        mix = Mix(seed)
        referee, resumed = mix.referee, mix.game
        while len(mix.game.flips) < 14 and not referee.finished:
            mix.play(mix.any_action_or_new_event())
            resumed = replace(resumed, flips=[*resumed.flips, mix.game.flips[-1]])
            verdict, again = validate(mix.game), validate(resumed)
            assert (verdict.legal, verdict.attempts) == (True, referee.attempts), seed
            assert (verdict.state.player, set(dict(verdict.state.seen))) == (
                referee.on,
                referee.shown,
            )
            assert (again.legal, vars(again.state)) == (True, vars(verdict.state)), seed
            if mix.rng.random() < 0.5:
                board = mix.game.board and mix.faces
                resumed = replace(mix.game, board=board, start=verdict.state, flips=[])
            if referee.finished:
                break

            saw = (referee.shown | referee.peeked[referee.on]) - referee.taken
            playing = set(range(referee.players)) - referee.gone
            secret = len({frozenset(referee.peeked[p] - referee.shown) for p in playing}) > 1
            for player in ({"level": 5}, {"level": 9}, {}):
                advice = advise(mix.game, **player, seed=seed)
                from_snapshot = advise(resumed, **player, seed=seed)
                assert (advice[:3], set(advice.memory)) == (
                    from_snapshot[:3],
                    set(from_snapshot.memory),
                ), seed
                assert set(dict(advice.memory)) <= saw
            assert set(dict(advice.memory)) == saw
            assert (advice.basis == "solved") == (not secret), seed
            secrets += secret
        flips = [action for action in mix.game.flips if isinstance(action, Flip)]
        for options in ({"capacity": 2}, {"opponent": Opponent(2)})[: referee.players]:
            assert len(review(mix.game, **options).flips) == len(flips)
        assert rate([mix.game], referee.on).luck >= 1
    assert secrets > 50


@pytest.mark.parametrize("bot", [{"level": 9}, {"level": 10}, {"capacity": 7}])
def test_a_bot_does_not_take_the_pair_that_its_opponent_paid_to_see(bot):
    for player, takes in ((0, False), (1, True)):
        game = Game(board=BOARD, flips=[Show(3, player=player), Show(7, player=player), 0, 1])
        first = play(game, [Bot(1, **bot)], seed=1).flips[0]
        assert (first.reason == "take_pair") is takes


def test_only_who_saw_a_pair_can_overlook_it_or_is_not_lucky_to_find_it():
    for player in (0, 1):
        peek = Show(4, player=player)
        found = review(Game(board=BOARD, flips=[peek, 0, 1]), player=player)
        assert found.flips[1].overlooked_pair == (player == 0)
        assert rate([Game(board=BOARD, flips=[peek, 0, 4])]).recalled == (player == 0)


def test_a_preview_is_every_card_shown_in_order():
    one, many = (Game(board=BOARD, flips=flips) for flips in ([Show()], list(map(Show, range(8)))))
    assert vars(validate(one).state) == vars(validate(many).state)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ([None, *"bcd", None, *"bcx"], "one 'x' too many"),
        ([None, *"bbb", None, *"ccd"], "one 'b' too many"),
        ([*"bcdbcd", None, None], "no card lay at position 0"),
        (list("bcdbcd"), "6 cells, not 8"),
        ([None, None, *"cd", None, *"bcd"], "position 1 is empty"),
        ([None, *"bbc", None, *"cdd"], "changed sides"),
    ],
)
def test_a_shuffle_deals_the_cards_that_were_lying(board, words):
    game = Game(board=BOARD, sides=[0] * 4 + [1] * 4, flips=[0, 4, 1, Shuffle(board)])
    verdict = validate(game)
    assert (verdict.violation.code, verdict.violation.index) == ("impossible_card", 3)
    assert words in verdict.violation.message
    assert verdict.state.face_up == 1
    assert validate(replace(game, flips=[0, 4, 1, Shuffle([list("adcb"), list("abdc")])])).legal


@pytest.mark.parametrize(
    ("game", "field"),
    [
        (Game(size=4, flips=[Show()]), "flips[0].position"),
        (Game(size=4, flips=[Shuffle(list("abab"))]), "flips[0].board"),
        (Game(board=BOARD, flips=[Shuffle()]), "flips[0].board"),
    ],
)
def test_an_event_that_does_not_fit_its_deal(game, field):
    with pytest.raises(SetupError) as refusal:
        validate(game)
    assert refusal.value.field == field


def test_duds_keep_their_sides_in_a_shuffle():
    game = Game(board=list("aaxy"), duds=list("xy"), sides=[0, 1, 0, 1])
    assert not validate(replace(game, flips=[Shuffle(list("aayx"))])).legal


def test_a_card_that_each_player_was_shown_is_no_secret():
    assert advise(Game(board=BOARD, flips=[Show(3, player=0), Show(3, player=1)])).basis == "solved"
