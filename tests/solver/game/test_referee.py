import pytest

from memory_solver import Flip, Game, Match, Seen, SetupError, Snapshot, validate
from tests.support.reference import PACK

ABAB = ["a", "b", "a", "b"]
RANK = Match.RANK


def shown(*faces):
    return [Flip(position, face) for position, face in enumerate(faces)]


@pytest.mark.parametrize(
    ("game", "code", "index"),
    [
        (Game(board=["a", "a"], flips=[0, 1, Flip(9, player=1)]), "game_over", 2),
        (Game(board=ABAB, flips=[Flip(9, player=1)]), "wrong_player", 0),
        (Game(board=ABAB, flips=[4]), "out_of_range", 0),
        (Game(size=4, flips=[-1]), "out_of_range", 0),
        (Game(board=["a", "", "a"], flips=[1]), "blank_position", 0),
        (Game(board=ABAB, flips=[0, 2, Flip(2, "b")]), "already_taken", 2),
        (Game(board=ABAB, flips=[0, Flip(0, "b")]), "same_card", 1),
        (Game(board=ABAB, flips=[Flip(0, "b")]), "card_changed", 0),
        (Game(match=RANK, size=52, flips=shown("QH", "QS", "QD", "QC", "Q")), "impossible_card", 4),
        (Game(match=RANK, size=52, flips=shown("9H", "2C", "9♥")), "impossible_card", 2),
        (Game(size=4, flips=shown("a", "b", "c")), "impossible_card", 2),
        (Game(size=6, flips=shown("a", "a", "a")), "impossible_card", 2),
        (
            Game(size=4, start=Snapshot(taken=[2, 3], scores=[1, 0]), flips=shown("a", "b")),
            "impossible_card",
            1,
        ),
        (
            Game(board=ABAB, flips=[0, Flip(1, at_ms=10), Flip(2, at_ms=5009)]),
            "reveal_too_short",
            2,
        ),
    ],
)
def test_the_first_violation_that_applies(game, code, index):
    violation = validate(game).violation
    assert (violation.code, violation.field, violation.index) == (code, "flips", index)


@pytest.mark.parametrize(
    "game",
    [
        Game(board=ABAB, flips=[0, Flip(1, at_ms=10), Flip(2, at_ms=5010)]),
        Game(board=ABAB, flips=[0, Flip(2, at_ms=10), Flip(1, at_ms=11)]),
        Game(board=ABAB, flips=[0, 1, Flip(2, at_ms=0)]),
        Game(match=RANK, size=104, packs=2, flips=shown("9H", "9H")),
        Game(match=RANK, board=PACK, flips=[Flip(0, "ace")]),
        Game(match=Match.IDENTICAL, size=52, flips=shown("9H", "9S")),
        Game(board=ABAB, flips=[0, Flip(1, at_ms=3192.3), Flip(2, at_ms=8192.3)]),
        Game(board=[1, "1"], flips=[0, 1]),
    ],
)
def test_legal_games(game):
    assert validate(game).legal


@pytest.mark.parametrize(
    ("options", "turn", "over_at"),
    [
        ({}, [0, 2, 1, 4, 3], 4),
        ({"players": 1}, [0, 1, 2], 2),
        ({"extra_turn": False}, [0, 2, 1], 2),
        ({"flips": [0]}, [1, 2], 1),
    ],
)
def test_where_a_claimed_turn_ends(options, turn, over_at):
    violation = validate(Game(board=[*ABAB, "c", "c"], **options), turn).violation
    assert (violation.code, violation.field, violation.index) == ("turn_over", "turn", over_at)


def test_sixteen_players_take_turns_in_order():
    verdict = validate(Game(board=ABAB, players=16, flips=[0, 1] * 17))
    assert [attempt.player for attempt in verdict.attempts] == [*range(16), 0]


def test_rank_and_colour():
    game = Game(match=Match.RANK_COLOR, board=["9H", "9S", "9D", "9C"], flips=[0, 1, 0, 2])
    assert [attempt.matched for attempt in validate(game).attempts] == [False, True]


def test_no_verdict_shows_a_face_that_was_not_turned():
    assert "secret" not in repr(validate(Game(board=["secret"] * 2, flips=[Flip(0, "guess")])))


def start(**snapshot):
    return Game(board=ABAB, start=Snapshot(**snapshot))


@pytest.mark.parametrize(
    ("game", "field", "cause"),
    [
        (Game(), "board", "neither"),
        (Game(board=ABAB, size=4), "board", "both"),
        (Game(board=[None]), "board", "no cards"),
        (Game(board=["a", "a", "b"]), "board", "'b' has an odd count"),
        (Game(board=PACK), "board", '"match": "rank"'),
        (Game(size=24, flips=shown("9H", "9S")), "match", '"match": "rank"'),
        (Game(match=RANK, board=[*PACK, "joker", "joker"]), "board[52]", "joker"),
        (Game(match=RANK, board=["9H", "nine of hearts"]), "board[1]", "one 9H too many"),
        (Game(match=RANK, board=["9"] * 6), "board[4]", "too many"),
        (Game(size=5), "size", "with 2 of each key"),
        (Game(match=RANK, size=56), "size", "raise packs"),
        (Game(size=4, flips=[0]), "flips[0].card", "missing"),
        (Game(board=ABAB, players=17), "players", "1 to 16"),
        (start(player=2), "start.player", "0 to 1"),
        (start(scores=[0]), "start.scores", "give 2 scores"),
        (start(taken=[0, 2]), "start.scores", "start.taken needs it"),
        (start(scores=[0, 1]), "start.scores", "add up to 1"),
        (start(taken=[0, 1], scores=[1, 0]), "start.taken", "do not form pairs"),
        (start(taken=[0, 0]), "start.taken[1]", "twice"),
        (start(taken=[7]), "start.taken[0]", "no card"),
        (start(taken=[0, 2], scores=[1, 0], face_up=0), "start.face_up", "taken"),
        (start(seen=[Seen(0, "b")]), "start.seen[0]", "another card"),
        (start(seen=[Seen(0, "a"), Seen(0, "a")]), "start.seen[1]", "twice"),
        (Game(size=4, start=Snapshot(face_up=0)), "start.face_up", "start.seen"),
        (
            Game(
                size=6, start=Snapshot(taken=[0, 1], scores=[1, 0], seen=[Seen(0, 1), Seen(1, 2)])
            ),
            "start.seen[1]",
            "no partner",
        ),
    ],
)
def test_a_set_up_that_cannot_be_played_names_its_cause(game, field, cause):
    with pytest.raises(SetupError) as refusal:
        validate(game)
    assert refusal.value.field == field
    assert cause in refusal.value.message
