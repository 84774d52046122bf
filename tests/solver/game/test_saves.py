"""Saves and turns as apps write them."""

import random
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Cell,
    Flip,
    Game,
    SetupError,
    Show,
    Shuffle,
    Snapshot,
    advise,
    forecast,
    play,
    rate,
    review,
    validate,
)
from tests.support.mixes import Mix
from tests.support.samples import sample

MARKED = [1, -1, 2, -1, -1, 2, 3, -1, -1, 1, -1, 3]
GAPS = [None if face == -1 else face for face in MARKED]
GONE = [1, 3, 4, 7, 8, 10]
BOTS = [{}, {"level": 10}, {"capacity": 7}, {"capacity": 2}, {"passing": "always"}]
BOTS += [{"level": level} for level in (0, 2, 5)]


def ends_from_short_saves(game, bot, seed):
    """Each call has one bot play its turn, and only four fields are kept in between."""
    for _ in range(3000):
        on = game.start.player if game.start else 0
        verdict = play(game, [Bot(on, **bot)], seed=seed).verdict
        if verdict.finished:
            return True
        kept = {
            name: getattr(verdict.state, name) for name in ("player", "scores", "taken", "seen")
        }
        game = replace(game, start=Snapshot(**kept))
    return False


@pytest.mark.parametrize("bot", BOTS, ids=str)
def test_every_game_between_bots_ends_from_saves_that_an_app_wrote(bot):
    for seed in range(sample(12, 60)):
        board = random.Random(seed).sample(list(range(8)) * 2, 16)
        assert ends_from_short_saves(Game(board=board), bot, seed), seed


@pytest.mark.parametrize("bot", [{}, {"level": 10}, {"level": 5}], ids=str)
def test_and_under_any_rules(bot):
    for seed in range(sample(40, 200)):
        game = replace(Mix(seed, with_board=True).game, levels=None)
        assert ends_from_short_saves(game, bot, seed), seed


def test_a_bot_passes_only_if_the_save_says_that_the_last_attempt_was_no_pass():
    game = Game(board=list(range(5)) * 2, flips=[0, 1, 2, 3])
    whole = validate(game).state
    short = replace(game, start=Snapshot(seen=whole.seen), flips=[])
    assert advise(replace(short, start=whole)).reason == "pass"
    assert (advise(short).reason, advise(short).stalemate) == ("new_card", False)
    assert advise(replace(short, start=validate(short).state)).reason == "new_card"


@pytest.mark.parametrize("start", [{}, {"player": 1}, {"player": 1, "scores": [0, 0], "seen": []}])
def test_a_start_that_has_seen_nothing_comes_before_the_preview(start):
    game = Game(board=list("abcdabcd"), preview=True, start=start)
    advice = advise(game)
    assert (advice.reason, advice.value, advice.basis) == ("take_pair", 4, "solved")
    # Whoever starts has had as long to forget it.
    ours, usual = (
        forecast(replace(g, levels=[5, 5])).wins for g in (game, replace(game, start=None))
    )
    assert ours[start.get("player", 0)] == pytest.approx(usual[0], abs=0.04)


def test_a_snapshot_after_a_shuffle_is_not_previewed_again():
    board = list("abcdabcd")
    game = Game(board=board, preview=True, flips=[0, 1, Shuffle(board[::-1])])
    resumed = replace(game, board=board[::-1], start=validate(game).state, flips=[])
    assert advise(resumed).memory == []


@pytest.mark.parametrize("last", [0, 1, 9, Flip(2, "a"), Flip(2, player=1)], ids=str)
@pytest.mark.parametrize("ask", [validate, lambda game: play(game, []).verdict])
def test_cards_that_are_named_at_once_stand_or_fall_together(ask, last):
    before = Game(board=list("abcabc"), together=True, flips=[0, 3])
    for game in (replace(before, turn=[1, last]), replace(before, flips=[0, 3, 1, last])):
        verdict = ask(game)
        assert (verdict.legal, vars(verdict.state)) == (False, vars(validate(before).state))


def test_an_attempt_that_falls_does_not_end_the_reveal():
    before = Game(board=list("abcabc"), together=True, flips=[0, Flip(1, at_ms=0)])
    assert validate(replace(before, turn=[2, 2])).state.last_miss_at_ms == 0


@pytest.mark.parametrize("board", [MARKED, list(map(str, MARKED)), [*MARKED[:-2], 3, -1, -1]])
def test_a_negative_number_that_marks_taken_cards_is_refused(board):
    with pytest.raises(SetupError, match=r"board\[1\]: -1 stands . times.*write null there"):
        validate(Game(board=board))


def test_a_negative_number_may_be_a_key_a_dud_or_a_listed_taken_card():
    assert validate(Game(board=[-1, -2, -1, -2], flips=[0, 2])).pairs_left == 1
    assert validate(Game(board=MARKED, duds=[-1])).pairs_left == 3
    start = Snapshot(taken=GONE, scores=[2, 1])
    assert validate(Game(board=MARKED, start=start, flips=[Shuffle(GAPS)])).pairs_left == 3


@pytest.mark.parametrize("taken", [{}, {"taken": GONE}], ids=str)
def test_empty_cells_may_be_the_cards_that_the_scores_count(taken):
    game = Game(board=GAPS, start={"player": 1, "scores": [2, 1]} | taken)
    verdict = validate(game)
    assert (verdict.state.taken, verdict.state.scores, verdict.pairs_left) == (GONE, [2, 1], 3)
    assert validate(replace(game, start=verdict.state, flips=[1])).violation.code == "already_taken"
    assert advise(game, level=10).basis == "solved"
    assert sum(forecast(game).scores) == pytest.approx(6)
    played = replace(game, flips=[0, 2, Shuffle(GAPS), 0, 9, 2, 5, 6, 11])
    assert validate(played).state.scores == [5, 1]
    assert review(played).forecasts[-1].wins == [1, 0]
    assert rate([played]).games[0].left_out_of_luck == "unknown_history"


def test_scores_that_fit_no_empty_cells_are_refused():
    with pytest.raises(SetupError, match=r"start.scores: .*list the positions of the taken cards"):
        validate(Game(board=GAPS, start={"scores": [1, 1]}))


@pytest.mark.parametrize(
    ("flips", "message"),
    [
        ([Cell(1, 0), Cell(1, 0)], "the card at row 1, col 0 is already face up"),
        ([0, 3, Cell(1, 0)], "the card at row 1, col 0 has been taken"),
        ([Cell(1, 2)], "row 1, col 2 is an empty cell"),
        ([Show(Cell(1, 2))], "row 1, col 2 is an empty cell"),
        ([Flip(Cell(1, 1), "a")], "row 1, col 1 does not hold 'a'"),
        (
            [0, Cell(0, 1)],
            "the card at row 0, col 1 is on the same side as the one at row 0, col 0",
        ),
        ([Shuffle([["a", "b", "a"], ["a", "b", None]])], "no card lay at row 0, col 2; leave"),
        ([3, 3], "the card at position 3 is already face up"),
    ],
)
def test_a_violation_names_a_card_as_it_was_sent(flips, message):
    rows = {"board": [["a", "b", None], ["a", "b", None]], "sides": [[0, 0, 0], [1, 1, 1]]}
    assert validate(Game(**rows, flips=flips)).violation.message.startswith(message)


def test_a_violation_names_a_face_as_it_was_sent():
    game = Game(match="rank", board=["9H", "9S"], flips=[Flip(0, "img/2_of_clubs.png")])
    assert "'img/2_of_clubs.png'" in validate(game).violation.message


@pytest.mark.parametrize("group_size", [2, 3, 4])
@pytest.mark.parametrize("level", [5, 7, 8])
def test_a_forgetful_bot_ends_a_game_of_cards_named_together_from_short_saves(level, group_size):
    board = [*"ab" * group_size, "bomb", "mud"]
    game = Game(board=board, duds=["bomb", "mud"], group_size=group_size, together=True)
    for seed in range(60):
        assert ends_from_short_saves(game, {"level": level}, seed), seed
