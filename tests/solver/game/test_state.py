import numpy as np
import pytest

from memory_solver import (
    Cell,
    Flip,
    Game,
    GameState,
    IllegalAction,
    Leave,
    Rules,
    Seen,
    SetupError,
    Show,
    Skip,
    Snapshot,
    advise,
    validate,
)

ABAB, TRIPLES = list("abab"), list("ababab")


@pytest.mark.parametrize("deal", [{"board": ABAB}, {"size": 4}])
def test_a_copy_and_a_refused_flip_leave_the_state_as_it_was(deal):
    state = GameState(rules=Rules(sides=[0, 0, 1, 1]), **deal)
    state.push(Flip(0, "a"))
    before, twin = vars(state.snapshot()), state.copy()
    assert twin.push(Flip(2, "a")).matched
    with pytest.raises(IllegalAction) as refusal:
        state.push(Flip(1, "b"))
    assert refusal.value.code == "same_side"
    assert (vars(state.snapshot()), state.legal_flips(), state.pairs_left) == (before, [2, 3], 2)
    assert (twin.legal_flips(), twin.pairs_left) == ([1, 3], 1)


def shown(*faces):
    return [Show(position, face) for position, face in enumerate(faces)]


@pytest.mark.parametrize(
    "game",
    [
        Game(size=6, group_size=3, flips=shown(*"aaaa")),
        Game(size=6, group_size=3, flips=shown(*"abc")),
        Game(size=5, duds=["x"], flips=shown(*"xx")),
        Game(size=4, sides=[0, 0, 1, 1], flips=shown(*"aa")),
        Game(size=5, sides=[0, 1, 0, 1, 1], duds=["x"], flips=shown("x")),
        Game(size=52, match="rank", jokers=True, flips=shown("X1")),
        Game(size=54, match="rank", jokers=True, flips=shown("X1", "X2", "joker")),
        Game(size=9, match="rank", duds=["QS"], flips=shown("QH")),
    ],
)
def test_a_card_that_a_hidden_deck_cannot_hold(game):
    violation = validate(game).violation
    assert (violation.code, violation.index) == ("impossible_card", len(game.flips) - 1)


@pytest.mark.parametrize(
    ("game", "field", "cure"),
    [
        (Game(board=ABAB, group_size=3), "board", '"group_size": 2'),
        (Game(board=ABAB, group_size=5), "group_size", "2 to 4"),
        (Game(board=[*ABAB, "X1", "X2"]), "board", '"jokers": true'),
        (Game(board=["x"], duds=["x"]), "board", "every card is a dud"),
        (Game(board=TRIPLES, group_size=3, sides=[0, 1] * 3), "sides", "pairs only"),
        (Game(board=ABAB, sides=[0, 1]), "sides", "one for each"),
        (Game(board=ABAB, sides=[0, 1, 0, 1]), "sides", "as many on one side"),
        (Game(board=ABAB, sides=[0, 0, 1, None]), "sides[3]", "0 or 1"),
        (Game(size=4, sides=[0, 1, 1, 1]), "sides", "one card on either side"),
        (Game(board=["Bomb.png"] * 2, duds=["bomb"]), "duds[0]", "as the board does"),
        (Game(size=9), "size", "duds"),
        (Game(size=9), "size", "group_size"),
        (Game(size=54, match="rank"), "size", "jokers"),
        (Game(size=54, match="rank_color"), "size", "jokers"),
        (Game(size=12, match="rank", group_size=3), "group_size", "packs"),
        (Game(board=ABAB, flips=[Cell(0, 0)]), "flips[0].row", "in rows, or give columns"),
        (Game(board=[["a", "a"], ["b", "b"]], columns=4), "columns", "another length"),
        (Game(board=ABAB, start=Snapshot(left=[0])), "start.left", "who is on"),
        (
            Game(board=ABAB, start=Snapshot(face_up=0, also_face_up=[2])),
            "start.also_face_up",
            "group_size",
        ),
        (
            Game(board=TRIPLES, group_size=3, start=Snapshot(face_up=0, also_face_up=[1])),
            "start.also_face_up",
            "ended",
        ),
        (
            Game(board=list("xxaa"), duds=["x"], start=Snapshot(taken=[0, 1], scores=[1, 0])),
            "start.taken",
            "pairs",
        ),
    ],
)
def test_a_set_up_that_its_rules_forbid_names_the_cure(game, field, cure):
    with pytest.raises(SetupError) as refusal:
        validate(game)
    assert (refusal.value.field, cure in refusal.value.message) == (field, True)


@pytest.mark.parametrize(
    ("flip", "words"),
    [
        (Cell(0, 2), "columns 0 to 1, not 2 (counted from 1?"),
        (Cell(-1, 0), "rows are 0 to 1"),
        (4, "counted from 1?"),
    ],
)
def test_a_cell_off_the_board_does_not_wrap_round(flip, words):
    violation = validate(Game(board=[["a", "b"], ["a", "b"]], flips=[flip])).violation
    assert (violation.code, words in violation.message) == ("out_of_range", True)


def test_flips_from_an_iterator_and_rows_from_numpy_are_read():
    assert validate(Game(board=ABAB, flips=iter([0, 0]))).violation.code == "same_card"
    assert validate(Game(board=np.array([[1, 2], [1, 2]]), flips=[0, Cell(1, 0)])).pairs_left == 1
    with pytest.raises(SetupError, match="flat list"):
        GameState([["a", "b"], ["a", "b"]])


def test_events_in_a_claimed_turn():
    assert validate(Game(board=ABAB), [Show(1), 0, Leave(1), Skip()]).legal
    assert validate(Game(board=ABAB), [0, Skip(), Skip()]).violation[:3] == ("turn_over", "turn", 2)


@pytest.mark.parametrize(("gap", "in_seconds"), [(1.3, True), (6, True), (1300, False)])
def test_timing_is_checked_by_the_referee_only(gap, in_seconds):
    flips = [0, Flip(1, at_ms=10), Flip(2, at_ms=10 + gap)]
    message = validate(Game(board=ABAB, flips=flips)).violation.message
    assert ("reveal_ms" in message, "like seconds" in message) == (True, in_seconds)
    assert advise(Game(board=ABAB, flips=flips)).position == 0
    assert advise(Game(board=ABAB, flips=flips, reveal_ms=5000)).position == 0


def test_a_snapshot_compares_and_hashes_as_in_the_first_release():
    written = Snapshot(
        scores=[0, 0],
        taken=[],
        face_up=0,
        last_miss_seen_before=False,
        seen=[Seen(0, "a")],
        flips_made=1,
    )
    assert validate(Game(board=ABAB, flips=[0])).state == written
    assert len({Game(size=4, start=Snapshot()), Game(size=4, start=Snapshot())}) == 1


def test_a_snapshot_whose_seen_cards_were_edited_still_opens():
    start = Snapshot(seen=[Seen(0, "a")], seen_turns=[0, 0, 1], round=3)
    assert validate(Game(board=ABAB, start=start)).state.seen == [(0, "a")]


@pytest.mark.parametrize(
    ("attempt", "was_a_pass"), [((0, 1), True), ((0, 5), False), ((5, 0), False), ((0, 3), False)]
)
def test_only_a_miss_on_cards_that_were_all_seen_before_is_saved_as_a_pass(attempt, was_a_pass):
    state = GameState(list("abcabdcd"))
    for position in (0, 1, 2, 3, *attempt):
        state.push(position)
    assert state.snapshot().last_miss_seen_before is was_a_pass


def test_a_miss_is_timed_only_against_the_next_flip():
    state = GameState(list("abcabc"), Rules(reveal_ms=1000))
    for flip in (0, Flip(1, at_ms=100_000), 2):
        state.push(flip)
    assert state.push(Flip(5, at_ms=100_001)).matched
