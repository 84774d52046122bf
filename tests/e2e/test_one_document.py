"""What an app sent to `play` gets one verdict, from every operation and in every way of asking."""

import json
import re

import pytest

import memory_solver
from memory_oracle.schemas.answers import as_json
from memory_solver import Game, InputError, forecast, validate
from tests.support.clients import without_nulls
from tests.support.processes import eventually
from tests.support.reference import ROOT

GAME = {"board": list("abcabc"), "flips": [0, 1, 3, 0]}
SENT_TO_PLAY = GAME | {"bots": [{"player": 1, "level": 4}], "seed": 7}
HASTY = GAME | {"flips": [0, {"position": 1, "at_ms": 0}, {"position": 2, "at_ms": 1000}]}


@pytest.fixture(params=["rest", "grpc", "cli"])
def ask(request, front_end, launch):
    def ask(operation, game):
        body = {"games": [game]} if operation == "rate" else game
        if request.param != "cli":
            return without_nulls(getattr(front_end, request.param).ask(operation, body))
        return without_nulls(
            json.loads(launch.cli(operation, "-", "--json", stdin=json.dumps(body)).stdout)
        )

    return ask


@pytest.mark.parametrize("operation", ["validate", "advise", "forecast", "review", "rate"])
def test_bots_levels_seed_and_turn_are_taken_everywhere(ask, operation):
    whole = SENT_TO_PLAY | {"levels": [5.5, None]}
    expected = ask(operation, whole)
    assert ask(operation, whole | {"flips": [0, 1], "turn": [3, 0]}) == expected
    if operation in ("validate", "advise"):
        assert ask(operation, GAME | {"seed": 7}) == expected


def test_every_way_of_asking_gives_the_librarys_forecast(ask):
    body = SENT_TO_PLAY | {"players": 3, "levels": [6, None, None], "aim": 0.4}
    found = ask("forecast", body)
    assert found == without_nulls(json.loads(json.dumps(as_json(forecast(Game(**body))))))
    assert (found["levels"], found["aim"].keys()) == ([6, 4, None], {"level", "chance"})


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        ({"levels": [5]}, "levels: there are 1 for 2"),
        ({"levels": [5, 11]}, "levels[1]: 11 is too large; give 10 or less"),
        ({"levels": [None, 4]}, "levels[1]: player 1 has a bot"),
        ({"aim": 75}, "aim: 75 is too large; give 1 or less"),
        ({"aim": 0.5, "bots": []}, "aim: no bot is playing"),
    ],
)
def test_a_bad_forecast_is_refused_with_its_cure(front_end, fields, start):
    for client in (front_end.rest, front_end.grpc):
        assert client.refusal("forecast", SENT_TO_PLAY | fields).detail.startswith(start)


def test_the_library_gives_the_services_answer_to_every_body_in_the_docs(front_end):
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    asked = re.findall(
        r"/v1/(play|validate|advise|review|forecast|par|rate)\s\\?\s*-d '(.*)'", pages
    )
    assert len(asked) > 20
    for operation, text in asked:
        body = json.loads(text) | ({} if operation in ("par", "rate") else {"seed": 1})
        games = [Game(**each) for each in body["games"]] if operation == "rate" else Game(**body)
        earlier = {"rating": body.get("rating")} if operation == "rate" else {}
        ours = json.dumps(as_json(getattr(memory_solver, operation)(games, **earlier)))
        assert json.loads(ours) == front_end.rest.ask_patiently(operation, body), text


def test_an_unknown_field_is_still_refused(front_end):
    for operation in ("validate", "advise", "review"):
        assert (
            "bot: there is no such" in front_end.rest.refusal(operation, GAME | {"bot": 1}).detail
        )


def test_the_person_is_rated_and_not_the_bot(ask):
    found = ask("rate", GAME | {"bots": [{"player": 0, "level": 1}]})
    assert found == ask("rate", GAME | {"player": 1}) != ask("rate", GAME)


def test_only_the_referees_look_at_times(ask):
    for operation in ("validate", "play"):
        assert ask(operation, HASTY)["violation"]["code"] == "reveal_too_short"
        assert ask(operation, HASTY | {"reveal_ms": 1000})["legal"]
    for operation in ("advise", "review", "rate"):
        untimed = GAME | {"flips": [0, 1, 2], "seed": 1}
        assert ask(operation, HASTY | {"reveal_ms": 5000, "seed": 1}) == ask(operation, untimed)


def test_a_previewed_game_is_not_lucky(ask):
    game = {"board": list("aabbccddeeff"), "players": 1, "flips": list(range(12))}
    assert ask("rate", game)["luck"] > 1000
    assert ask("rate", game | {"preview": True})["luck"] == 1


def test_cards_named_together(ask):
    game = {"board": list("abcabc"), "players": 1, "together": True, "flips": [0, 1, 3, 2, 0, 3]}
    assert ask("review", game)["totals"][0]["cost"] == 0
    assert ask("review", game | {"together": False})["totals"][0]["cost"] == pytest.approx(2 / 3)
    assert sorted(ask("advise", game | {"flips": [0, 1, 3, 2]})["positions"]) == [0, 3]
    start = ask("validate", game | {"flips": [0, 1, 3]})["state"]
    assert start["named"] == [{"position": 3, "card": "a"}]
    resumed = game | {"start": start, "flips": []}
    assert ask("advise", resumed)["reason"] != "take_pair"
    assert (
        ask("validate", resumed | {"flips": [2, 0, 3]})["state"] == ask("validate", game)["state"]
    )


def test_an_ended_game(ask):
    game = SENT_TO_PLAY | {"flips": [0, 3, 1, 2, 4, {"event": "end"}]}
    verdict = ask("play", game)
    assert (verdict["finished"], verdict["winners"], verdict.get("played", [])) == (True, [0], [])
    late = ask("validate", game | {"start": verdict["state"], "flips": [1]})
    assert late["violation"]["code"] == "game_over"
    (rated,) = ask("rate", game)["games"]
    assert (rated["finished"], rated["pairs_left"]) == (True, 2)


@pytest.mark.parametrize("operation", ["validate", "advise", "forecast", "review", "rate"])
def test_a_deck_is_answered_as_its_board_is(ask, operation):
    board = list("abaaba")
    game = {"flips": [{"position": at, "card": board[at]} for at in (0, 1, 2, 3, 4)], "seed": 1}
    expected = ask(operation, game | {"board": board})
    assert ask(operation, game | {"deck": sorted(board)}) == expected


def test_samples_come_only_when_asked_for(ask, front_end):
    question = {"deck": list("aaaabbcc"), "together": True, "level": 5}
    assert "samples" not in front_end.rest.ask_patiently("par", question)
    samples = front_end.rest.ask_patiently("par", question | {"samples": 50})["samples"]
    assert [game.count("+") for game in samples] == [4] * 50
    assert ask("par", question | {"samples": 50})["samples"] == samples


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_a_simulation_of_a_deck_with_cards_named_together(front_end, transport):
    client = getattr(front_end, transport)
    request = {"deck": list("112233"), "together": True, "players": [{"level": 9}], "games": 99}
    done = eventually(lambda: (s := client.ask("create_simulation", request))["result"] and s)
    assert (done["request"]["deck"], done["request"]["together"]) == (list("112233"), True)
    assert done["result"]["attempts"]["mean"] > 4.6  # It is 4.33 when the first card is seen.


@pytest.mark.parametrize(
    ("game", "field", "cure"),
    [
        ({"size": 4, "together": True, "turn_all": False}, "turn_all", "leave turn_all out"),
        ({"deck": [1, 1], "board": [1, 1]}, "deck", "give board if"),
        ({"deck": [1, 1], "size": 4}, "size", "leave size out"),
        ({"deck": [1, 1, 2]}, "deck", "wild cards are not supported"),
        ({"deck": []}, "deck", "give the deal as board"),
        ({"size": 8, "packs": 2}, "packs", "deck"),
    ],
)
def test_a_contradiction_is_refused_with_its_cure(front_end, game, field, cure):
    for operation in ("validate", "par"):
        detail = front_end.rest.refusal(operation, game).detail
        assert detail.startswith(field)
        assert cure in detail


def test_the_library_reads_a_rest_body(front_end):
    start = front_end.rest.ask("validate", GAME)["state"]
    flips = [
        {"row": 0, "col": 1, "card": "b", "player": 1, "at_ms": None},
        {"event": "skip"},
        {"event": "show", "position": 2, "player": 0},
        {"event": "shuffle", "board": [None, "b", "b", None, "c", "c"]},
        {"event": "leave", "player": 1},
        {"position": 1},
        2,
    ]
    body = GAME | {"columns": 3, "start": start, "flips": flips}
    verdict, answer = validate(Game(**body)), front_end.rest.ask("validate", body)
    assert verdict.legal
    assert verdict.state.taken == answer["state"]["taken"] == [0, 1, 2, 3]
    for flip, field in (({"pos": 1}, "pos"), ({}, "position"), ({"event": "nap"}, "event")):
        with pytest.raises(InputError, match=rf"flips\[0\].{field}: "):
            validate(Game(size=4, flips=[flip]))
