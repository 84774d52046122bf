"""Games as people really write them. The cases come from public games and card image packs."""

import json

import pytest

from tests.support.reference import DATA

WRITTEN = json.loads((DATA / "written.json").read_text())
ABAB = ["a", "b", "a", "b"]
CELLS = [{"row": 0, "col": 0}, {"row": 1, "col": 0}]


@pytest.mark.parametrize(
    "case",
    [
        *WRITTEN["same_scores_and_attempts"],
        {
            "written": {"board": ABAB, "sides": [], "flips": [{"position": 0, "board": []}, 2]},
            "clean": {"board": ABAB, "flips": [0, 2]},
        },
        {
            "written": {"Board": ABAB, "GroupSize": 2, "Flips": [0, 2]},
            "clean": {"board": ABAB, "flips": [0, 2]},
        },
        {
            "written": {"board": ABAB, "start": {"faceUp": 0}, "flips": [2]},
            "clean": {"board": ABAB, "flips": [0, 2]},
        },
        {
            "written": {
                "board": [["a", "b"], ["a", "b"]],
                "sides": [[0, 0], [1, 1]],
                "flips": [0, {"row": 1, "column": 0}],
            },
            "clean": {"board": ABAB, "flips": [0, 2]},
        },
    ],
    ids=str,
)
def test_it_is_read_as_the_clean_input(front_end, case):
    written, clean = (front_end.rest.ask("validate", case[form]) for form in ("written", "clean"))
    assert written["legal"]
    assert written["attempts"] == clean["attempts"]
    assert written["state"]["scores"] == clean["state"]["scores"]


def test_cells_over_grpc(front_end):
    answer = front_end.grpc.ask("validate", {"board": ABAB, "columns": 2, "flips": CELLS})
    assert answer["attempts"] == [{"player": 0, "positions": [0, 2], "matched": True}]


CURES = [
    *(
        "both cards of a pair one key",
        '"group_size": 3',
        "if it is no card, use null",
        '"jokers": true',
    ),
    *("only the key that it matches by", '{"row": 0, "col": 1}', "numbered from 0", "Date.parse"),
]


@pytest.mark.parametrize(
    ("game", "cure"),
    [
        *zip((case["written"] for case in WRITTEN["refused"]), CURES, strict=True),
        ({"board": "a,b,a,b"}, "not CSV"),
        ({"board": [[{"id": 1}]]}, "board[0][0]: this is a card object"),
        ({"board": ["FOX", "fox", "owl", "owl"]}, "letter case counts"),
        ({"board": ["Fox", "fox", "fox"], "group_size": 3}, "letter case counts"),
        ({"board": [None, "b", None, "b"], "start": {"taken": [0, 2]}}, "start.scores"),
        ({"size": None}, "size: it is null"),
        ({"Board": None, "flips": [0]}, "board: it is null"),
        ({"board": []}, "board: there are no cards"),
        ({"size": "4x4"}, "number of cards"),
        ({"board": ABAB, "flips": [{"position": 0, "player": "first"}]}, "not a name"),
        ({"board": ABAB, "flips": [{"position": [0, 1]}]}, '"row"'),
        ({"board": ABAB, "flips": [{"row": 0}]}, "flips[0].col: this field is required"),
        ({"board": ABAB, "flips": [{"event": "skip", "position": 1}]}, "turns no card"),
        (
            {"board": ABAB, "flips": [{"event": "timeout"}]},
            "'skip', 'leave', 'show', 'shuffle' or 'end'",
        ),
        ({"board": ABAB, "extraTurn": True, "extra_turn": False}, "two spellings"),
    ],
    ids=str,
)
def test_a_refusal_names_the_cure(front_end, game, cure):
    refusal = front_end.rest.refusal("validate", game)
    assert (refusal.status, cure in refusal.detail) == (422, True), refusal.detail


@pytest.mark.parametrize(
    "body", ["a,b\na,b\n", "\ufeffposition;card\r\n0;a", "Game 1\n0,1", "0,1,2"]
)
def test_csv_is_named(front_end, body):
    assert "not CSV" in front_end.http.post("/v1/validate", content=body).json()["detail"]


def test_rows_count_towards_the_limit_on_cards(front_end):
    assert front_end.rest.refusal("validate", {"board": [[1] * 3000] * 2}).status == 413


def test_a_hasty_game_is_still_advised_and_reviewed(front_end):
    game = WRITTEN["advised_and_reviewed_but_reveal_too_short_in_validate"]
    for client in (front_end.rest, front_end.grpc):
        assert "reveal_ms" in client.ask("validate", game)["violation"]["message"]
        assert client.ask("advise", game)["position"] == 0
        assert len(client.ask("review", game)["flips"]) == 3
        assert not client.ask("play", game)["legal"]


def test_one_file_serves_every_command(launch):
    game = {
        "board": ABAB,
        "flips": [0],
        "turn": [1],
        "m": 3,
        "seed": 1,
        "passing": "never",
        "bots": [],
    }
    for command in ("validate", "advise", "review", "play", "rate"):
        assert launch.cli(command, "-", stdin=json.dumps(game)).returncode == 0
    for level, objective in ((4, "margin"), (10, "win")):
        reviewed = launch.cli("review", "-", stdin=json.dumps({"board": ABAB, "Level": level}))
        assert f"({objective})" in reviewed.stdout
    assert launch.cli("advise", "-", stdin=json.dumps(game | {"mem": 3})).returncode == 2


@pytest.mark.parametrize(
    "game",
    [
        {"board": list("abc")},
        {"board": ["x"], "duds": ["x"]},
        {"board": list("aaa"), "flips": [0, 1, 2]},
        {"board": list("aaa"), "flips": [0, 1, 2, 0]},
        {"board": list("aaabbb"), "start": {"taken": [0, 1]}},
        {"board": list("aaabbb"), "start": {"taken": [0, 1, 2]}},
        {"board": list("aaabbb"), "start": {"taken": [0, 1, 2], "scores": [1, 1]}},
    ],
    ids=str,
)
def test_no_refusal_for_triples_speaks_of_a_pair(front_end, game):
    assert "pair" not in front_end.rest.refusal("advise", game | {"group_size": 3}).detail


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"n": 150, "group_size": 3}, "n"),
        ({"n": 7, "match": "rank"}, "n"),
        ({"board": list(range(101)) * 2}, "board"),
        ({"size": 202}, "size"),
    ],
    ids=str,
)
def test_a_simulation_is_refused_by_the_field_that_was_sent(front_end, request_, field):
    reply = front_end.http.post("/v1/simulations", json=request_ | {"players": [{"level": 10}] * 3})
    assert reply.json()["field"] == field


def test_too_much_to_rate_is_cured_by_fewer_games(front_end):
    assert "fewer games" in front_end.rest.refusal("rate", {"games": [{"size": 4000}] * 200}).detail


def test_the_rate_command_reads_a_body_as_rest_does(launch):
    body = {"Games": [{"board": ABAB, "flips": [0, 2]}]}
    assert launch.cli("rate", "-", stdin=json.dumps(body)).returncode == 0
    refused = launch.cli("rate", "-", stdin=json.dumps(body | {"player": 1}))
    assert "player: there is no such field; use games" in refused.stderr


@pytest.mark.parametrize(
    ("deal", "faces"),
    [({"board": ABAB}, ["A"]), ({"size": 4}, ["fox", "FOX", "owl"]), ({"size": 2}, ["fox", "FOX"])],
    ids=str,
)
def test_a_flip_in_another_letter_case_is_told_so(front_end, deal, faces):
    flips = [{"position": at, "card": face} for at, face in enumerate(faces)]
    verdict = front_end.rest.ask("validate", deal | {"flips": flips})
    assert "letter case counts" in verdict["violation"]["message"]
