import random
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Budget,
    End,
    Flip,
    Game,
    InputError,
    Leave,
    Matchup,
    Opponent,
    Player,
    Show,
    Skip,
    Snapshot,
    advise,
    forecast,
    par,
    play,
    simulate,
    validate,
)
from memory_solver.simulation.play_outs import PlayOuts
from tests.support.exact_chance import chance_against_level_9
from tests.support.mixes import Mix, mixes
from tests.support.people import DECKS, PAIRS, played
from tests.support.reference import PACK
from tests.support.samples import sample

BOARD = list("abcdeabcde")


def test_a_known_position_against_an_exact_calculation():
    found = forecast(Game(board=BOARD, flips=[0, 1, 2, 7, 3, 4], levels=[6, 9]))
    exact = chance_against_level_9(level=6, ages=[2, 2, 1, 1], lead=-1)
    assert found.wins[0] == pytest.approx(exact, abs=found.ci95.wins[0])
    assert (found.levels, found.basis, found.aim) == ([6, 9], "simulated", None)
    assert (sum(found.wins) + found.draws, sum(found.scores)) == pytest.approx((1, 5))


def test_a_skipped_turn_is_no_sign_of_forgetting():
    board, flips, games = list(range(8)) * 2, [Show(), Skip(), Skip()], 3000
    bots = [Bot(0, 8), Bot(1, 8)]
    ends = (play(Game(board=board, flips=flips), bots, seed=n).verdict for n in range(games))
    won = sum(end.winners == [0] for end in ends) / games
    found = forecast(Game(board=board, flips=flips, levels=[8, 8]))
    assert found.wins[0] == pytest.approx(won, abs=0.04)


def test_an_open_game_gets_more_play_outs_than_a_clear_one_and_every_chance_is_within_003():
    game = replace(played(PAIRS, [6, 6], 1), levels=[6, 6])
    found = [forecast(replace(game, flips=game.flips[:cut])) for cut in range(len(game.flips))]
    assert max(max(*each.ci95.wins, each.ci95.draws) for each in found) <= 0.03
    assert found[0].games > 1000 > 300 > found[-1].games


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize("name", DECKS)
def test_before_the_first_flip_it_agrees_with_simulate_and_par(monkeypatch, name, preview):
    # With ten times the play-outs, so that a small bias stands out from their noise.
    monkeypatch.setattr(PlayOuts, "play_until_sure", lambda self, _: self.play(11_000, 1e9))
    game, levels = Game(**DECKS[name], preview=preview), [5, 7, 6]
    found = forecast(replace(game, players=3, levels=levels))
    results = simulate(Matchup.on(game, [Player(level=level) for level in levels]), 20_000)
    assert found.wins == pytest.approx([wins / 20_000 for wins in results.wins], abs=0.02)
    assert found.scores == pytest.approx(results.scores, abs=0.12)
    alone, expected = forecast(replace(game, players=1, levels=[6])), par(game, level=6)
    assert alone.attempts.mean == pytest.approx(expected.mean, rel=0.03)
    for _, attempts, chance in expected.stars:
        assert dict(alone.within)[attempts] == pytest.approx(chance, abs=0.025)


@pytest.mark.parametrize(
    "bot",
    [
        Bot(1, 10),
        Bot(1, capacity=3),
        Bot(1, capacity=4, objective="win"),
        Bot(1, passing="never"),
        Bot(1, passing="always"),
    ],
    ids=str,
)
@pytest.mark.many_games
def test_a_bot_with_a_table_plays_as_it_does_in_play(bot):
    cards, games = list(range(7)) * 2, sample(1000, 4000)
    ends = [
        play(Game(board=random.Random(n).sample(cards, 14)), [Bot(0, 7), bot], seed=n).verdict
        for n in range(games)
    ]
    found = forecast(Game(size=14, levels=[7, None], bots=[bot]))
    assert found.basis == "simulated"
    assert found.wins[0] == pytest.approx(sum(e.winners == [0] for e in ends) / games, abs=0.05)
    assert found.attempts.mean == pytest.approx(sum(len(e.attempts) for e in ends) / games, abs=0.3)


@pytest.mark.parametrize("bot", [Bot(0, 10), Bot(0), Bot(0, capacity=2)], ids=str)
@pytest.mark.parametrize(
    ("pairs", "flips"), [(3, [0, 1, 0, 1, 2, 5, 0]), (4, [0, 1, 2, 1, 0]), (5, [0, 1, 2, 1, 3])]
)
def test_such_a_bot_ends_an_attempt_that_it_would_not_have_begun_as_in_play(bot, pairs, flips):
    board, bots, games, won = list(range(pairs)) * 2, [bot, Bot(1, 9)], sample(500, 2000), 0
    unseen = [at for at in range(2 * pairs) if at not in flips]
    for seed in range(games):
        moved = dict(zip(unseen, random.Random(seed).sample(unseen, len(unseen)), strict=True))
        dealt = [board[moved.get(at, at)] for at in range(2 * pairs)]
        won += play(Game(board=dealt, flips=flips), bots, seed=seed).verdict.winners == [0]
    found = forecast(Game(board=board, flips=flips, bots=bots))
    assert found.wins[0] == pytest.approx(won / games, abs=0.07)


def test_two_perfect_bots_play_on_where_a_simulation_would_stop():
    assert sum(forecast(Game(size=16, bots=[Bot(0), Bot(1)])).scores) == pytest.approx(8)
    stubborn = [Bot(seat, passing="always") for seat in (0, 1)]
    found = forecast(Game(size=16, bots=stubborn))
    margin = found.scores[0] - found.scores[1]
    assert margin == pytest.approx(advise(Game(size=16)).value, abs=0.3)


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        (Game(size=9, group_size=3), Bot(1, 10)),
        (Game(size=8, players=3), Bot(1, capacity=3)),
        (Game(size=8), Bot(1, opponent=Opponent(2))),
        (Game(board=PACK[:8], match="rank"), Bot(1)),
    ],
)
def test_tactics_that_the_loop_cannot_play_are_owned_up_to(game, bot):
    assert forecast(replace(game, bots=[bot])).basis == "approximate"
    assert forecast(replace(game, bots=[Bot(1, 9)])).basis == "simulated"


def test_any_game_gets_a_sound_answer_and_its_snapshot_the_same():
    for seed, mix in mixes(sample(200, 800)):
        game, referee = mix.game, mix.referee
        found = forecast(game)
        assert found == forecast(game), seed
        assert sum(found.wins) + found.draws == pytest.approx(
            int(bool(referee.winners or found.games))
        )
        assert all(found.wins[seat] == 0 for seat in referee.gone), seed
        assert all(ours >= now for ours, now in zip(found.scores, referee.scores, strict=True))
        if referee.finished:
            assert found.wins == [referee.winners == [seat] for seat in range(referee.players)]
            assert (found.scores, found.basis, found.games) == (referee.scores, "solved", None)
        known = replace(game, levels=[6, 3, 8, 5][: referee.players])
        resumed = replace(known, board=mix.faces, start=validate(game).state, flips=[])
        assert forecast(resumed) == forecast(known), seed


def test_cards_that_nobody_has_been_shown_change_nothing():
    compared = 0
    for seed in range(sample(150, 600)):
        mix = Mix(seed, with_board=True).open(10)
        game, referee = mix.game, mix.referee
        board = list(game.board)
        for side in (0, 1):
            hidden = [
                at
                for at, face in enumerate(board)
                if face and at not in referee.shown and (game.sides or [0] * 99)[at] == side
            ]
            for at, face in zip(
                hidden, mix.rng.sample([board[at] for at in hidden], len(hidden)), strict=True
            ):
                board[at] = face
        # A card that is only named is among them, so it is turned without its face.
        flips = [each.position if isinstance(each, Flip) else each for each in game.flips]
        assert forecast(replace(game, board=board, flips=flips)) == forecast(game), seed
        if None not in board:
            assert forecast(replace(game, board=None, deck=board)) == forecast(game), seed
            compared += 1
    assert compared > 50


@pytest.mark.parametrize("levels", [[6, 4], None])
@pytest.mark.parametrize("name", ["pairs", "sides", "duds", "triples"])
def test_a_preview_counts_although_its_faces_were_not_sent(name, levels):
    whole = played(DECKS[name], [4, 4], 3, preview=True)
    for cut in range(1, 14):
        flips = [Flip(at, whole.board[at]) for at in whole.flips[1:cut]]
        game = replace(whole, preview=True, flips=flips, levels=levels)
        secret = replace(game, board=None, deck=sorted(game.board, key=str))
        assert forecast(secret) == forecast(game), cut


def test_a_private_peek_counts_for_that_seat_alone():
    def wins(player):
        return forecast(
            Game(board=BOARD, levels=[9, 9], flips=[Show(player=player)]), player=player
        ).wins

    assert wins(0) == [1, 0]
    assert wins(1)[1] > 0.95


def test_someone_who_has_opened_a_seen_pair_has_probably_remembered_it():
    """They turn the older card of the pair. Level 6 holds both with a chance of only 0.3."""
    board = [*range(12), *range(12)]
    game = Game(board=board, players=1, levels=[6], flips=[0, 1, 2, 12], start=None)
    opened, explored = (forecast(replace(game, flips=[*game.flips, at])) for at in (0, 5))
    assert explored.attempts.mean - opened.attempts.mean > 1


def test_a_stranger_starts_cautious_and_is_rated_from_the_game():
    against = {"bots": [Bot(1, 4.5)]}
    first = forecast(Game(size=40, **against))
    assert (first.levels, first.wins[0]) == ([None, 4.5], pytest.approx(0.52, abs=0.07))
    for level in (1, 8):
        game = played({"board": list(range(20)) * 2}, [level, 4.5], 1)
        found = forecast(replace(game, flips=game.flips[: len(game.flips) * 2 // 3], **against))
        assert found.levels[0] == pytest.approx(level, abs=1.5)


def test_a_player_who_has_left_cannot_win():
    game = Game(board=BOARD, players=3, flips=[0, 5, 1, 6, 2, 7, Leave(0)], levels=[9, 5, 5])
    found = forecast(game)
    assert (found.wins[0], found.scores[0], sum(found.wins) + found.draws) == (0, 3, 1)


def test_a_game_alone_that_was_ended_is_never_cleared():
    found = forecast(Game(board=BOARD, players=1, flips=[0, 5, End()]))
    assert (found.wins, found.within, found.attempts.mean) == ([0], [], 0)


def test_a_long_game_gets_fewer_play_outs_and_says_how_sure_it_is():
    found = forecast(Game(size=600, levels=[2, 2]), budget=(budget := Budget()))
    assert (found.games < 200, found.ci95.wins[0] > 0.07, budget.spent < 300_000) == (True,) * 3


def test_play_outs_that_reach_the_cap_do_not_pass_for_results():
    found = forecast(Game(size=400, group_size=4, levels=[0, None], bots=[Bot(1, 0)], aim=0.5))
    assert found[:4] == (None, None, None, None)
    assert (found.attempts.mean, found.within, found.unfinished) == (None, [], 1)
    assert found.aim == (None, None)


@pytest.mark.parametrize(
    ("pairs", "level", "cut"), [(12, 6, 0), (6, 5, 0), (26, 4, 0), (12, 7, 12)]
)
@pytest.mark.many_games
def test_the_level_that_is_aimed_for_gives_that_chance(pairs, level, cut):
    """The library's players play the games out. `cut` flips into each, the bot gets the level."""
    games, points, aim = sample(600, 1200), 0, None
    for seed in range(games):
        game = played({"board": list(range(pairs)) * 2}, [level, 5], seed) if cut else None
        board = game.board if cut else random.Random(seed).sample(list(range(pairs)) * 2, 2 * pairs)
        game = Game(board=board, flips=game.flips[:cut] if cut else [], levels=[level, None])
        if cut or not aim:
            aim = forecast(replace(game, bots=[Bot(1, 5)]), aim=0.75).aim
        end = play(
            replace(game, levels=None), [Bot(0, level), Bot(1, aim.level)], seed=seed
        ).verdict
        points += (0 in end.winners) / len(end.winners) - aim.chance + 0.75
        assert aim.level in (0, 9, 10) or aim.chance == pytest.approx(0.75, abs=0.03)
    assert points / games == pytest.approx(0.75, abs=0.03 + 0.5 / games**0.5)


def test_an_aim_that_no_level_gives_gets_the_nearest():
    def aimed(level, aim):
        return forecast(Game(size=24, levels=[level, None], bots=[Bot(1, 5)]), aim=aim).aim

    assert aimed(0, 0.9) == (0, pytest.approx(0.5, abs=0.04))
    assert aimed(9, 0.1) == (10, pytest.approx(0.37, abs=0.05))
    over = Game(board=list("abab"), flips=[0, 2, 1, 3], bots=[Bot(1, 5)])
    assert forecast(over, aim=0.5).aim == (None, 1)


@pytest.mark.parametrize(
    ("game", "refusal"),
    [
        (Game(size=8, aim=0.5), "aim: no bot is playing"),
        (Game(size=8, aim=0.5, bots=[Bot(1, 3)], flips=[Leave(1)]), "aim: no bot is playing"),
        (Game(size=8, aim=0.5, bots=[Bot(0, 3), Bot(1, 3)]), "aim: only bots are playing"),
        (Game(size=8, aim=75, bots=[Bot(1, 3)]), "aim: 75 is no chance; give 0 to 1"),
        (
            Game(size=8, match="rank", start=Snapshot(taken=[0, 1], scores=[1, 0])),
            "start.seen: .* list those here too",
        ),
    ],
)
def test_refusals(game, refusal):
    with pytest.raises(InputError, match=refusal):
        forecast(game)


def test_aim_does_not_call_level_9_the_nearest_where_10_cannot_be_tried():
    game = Game(size=18, group_size=3, levels=[9, None], bots=[Bot(1, 5)])
    found = forecast(game, aim=0.35)
    assert (found.aim, found.basis) == ((None, None), "approximate")
    assert forecast(game, aim=0.8).aim.level < 9


def test_a_certain_result_is_given_as_certain():
    board = [key for key in range(200) for _ in range(4)]
    found = forecast(Game(board=board, group_size=4, flips=list(range(404)), levels=[1, 1]))
    assert (found.wins, found.draws, found.ci95) == ([1, 0], 0, ([0, 0], 0))
    one_pair_left = forecast(Game(board=list("aabbccdd"), flips=[0, 1, 2, 3, 4, 6, 4, 5]))
    assert (one_pair_left.draws, one_pair_left.ci95) == (1, ([0, 0], 0))
