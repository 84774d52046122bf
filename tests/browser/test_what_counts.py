"""Which games count for the rating and the stars, and what is kept of them."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    CARDS,
    UP,
    YOUR_MOVE,
    a_miss,
    a_pair,
    by_hint,
    dealt,
    play_alone,
    play_on,
    tap,
    type_into,
)

SOLO = "/?mode=solo&deck=6&seed=1&reveal=0"


def perfect_flips(board):
    return sorted(range(len(board)), key=board.__getitem__)


def rated_games(page):
    expect(page.locator("#rating-text")).not_to_contain_text("Waiting")
    return page.evaluate("JSON.parse(localStorage.rated)")


def test_the_memory_switch_says_what_it_costs_and_is_off_in_the_next_game(visit, front_end):
    page, board = dealt(visit, front_end, SOLO)
    page.check("#show-memory")
    expect(page.locator("#advice")).to_have_text("You have seen none of these cards.")
    expect(page.locator("#practice")).to_be_hidden()
    play_alone(page, a_miss(board))
    expect(page.locator("#practice")).to_contain_text("does not count for your rating")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#show-memory")).not_to_be_checked()
    expect(page.locator("#practice")).to_be_hidden()


def test_the_notice_that_a_game_does_not_count_outlasts_the_game(visit, front_end):
    page, _ = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0")
    play_on(page, by_hint)
    for _ in range(2):
        expect(page.locator("#practice:visible")).to_contain_text("since you had help")
        page.reload()
        page.wait_for_selector("#review")


def test_a_slow_answer_shows_no_cards_once_the_switch_is_off_again(visit, front_end):
    page, board = dealt(visit, front_end, SOLO)
    play_alone(page, a_miss(board))
    page.wait_for_selector(YOUR_MOVE)
    held = []
    page.route("**/advise", lambda route: held.append(route), times=1)
    with page.expect_request("**/advise"):
        page.check("#show-memory")
    page.uncheck("#show-memory")
    with page.expect_request_finished():
        held[0].continue_()
    tap(page, 5)
    expect(page.locator(UP)).to_have_count(1)
    expect(page.locator(f"{CARDS}[data-state=remembered]")).to_have_count(0)
    expect(page.locator("#practice")).to_be_hidden()


def test_a_deal_counts_only_the_first_time(visit, front_end):
    for mark in ("", "These stars do not count, since you have seen this deal before."):
        page, board = dealt(visit, front_end, SOLO)
        expect(page.locator("#practice")).to_be_visible(visible=bool(mark))
        play_alone(page, perfect_flips(board))
        page.wait_for_selector("#stars")
        assert (page.text_content("#stars-practice"), rated_games(page)) == (mark, 1)


def test_a_game_finished_in_a_duplicated_tab_counts_once(visit, front_end):
    page, board = dealt(visit, front_end, SOLO)
    play_alone(page, perfect_flips(board)[:-2])
    page.wait_for_selector(YOUR_MOVE)
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")  # It gets a copy of this tab's storage.
    for tab in (page, opened.value):
        tab.wait_for_selector(YOUR_MOVE)
        tap(tab, *perfect_flips(board)[-2:])
        expect(tab.locator("#status")).to_contain_text("Cleared in 6 attempts")
    assert rated_games(opened.value) == 1


@pytest.mark.parametrize(("answer", "attempts"), [("dismiss", 1), ("accept", 0)])
def test_the_same_seed_replaces_a_saved_game_only_if_you_agree(visit, front_end, answer, attempts):
    page, board = dealt(visit, front_end, SOLO)
    play_alone(page, a_pair(board))
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), getattr(dialog, answer)()))
    with page.expect_response("**/advise"):
        type_into(page, "seed", "1\n")
    expect(page.locator("#scores")).to_contain_text(f"Attempts {attempts}Par")
    assert len(asked) == 1


def test_stored_data_of_another_shape_is_left_aside_and_the_rest_is_kept(visit, front_end):
    page, board = dealt(visit, front_end, SOLO, errors_expected=True)
    play_alone(page, a_pair(board))
    page.wait_for_selector(YOUR_MOVE)
    (saved,) = page.evaluate("JSON.parse(sessionStorage.deals)")
    saved["progress"] |= {
        "flips": [*a_pair(board), 99],
        "columns": "many",
        "over": True,
        "rating": {"level": "high"},
    }
    game = {"board": list("abcabc"), "players": 1, "flips": [0, 1, 3, 0]}
    odd = [None, 7, "text", [], {}, {"deal": 1, "progress": {"flips": {}}, "flips": 3}]

    def reload_with(**values):
        script = "(all) => all.forEach(([k, v]) => (localStorage[k] = sessionStorage[k] = v))"
        page.evaluate(script, [[name, json.dumps(value)] for name, value in values.items()])
        page.reload()
        page.wait_for_selector(YOUR_MOVE)

    reload_with(deals=[*odd, saved], games=[*odd, game | {"flips": [0, 0]}, game], begun=odd)
    expect(page.locator("#scores")).to_contain_text("Attempts 1Par")
    expect(page.locator("#rating-text")).to_contain_text("From 1 game")
    expect(page.locator("#chances-key")).to_contain_text("%")
    for value in odd:
        reload_with(
            deals=value,
            games=value,
            rating=value,
            rated=str(value),
            begun=value,
            finished=value,
            key=value,
            cleared=value,
            chances=value,
        )
        expect(page.locator("#rating-text")).to_contain_text("Finish a game")
