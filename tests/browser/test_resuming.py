"""Reloads, links and the Back button."""

import re

from playwright.sync_api import expect

from tests.support.page import (
    CARDS,
    UP,
    YOUR_MOVE,
    a_miss,
    a_pair,
    by_hint,
    carelessly,
    dealt,
    play_on,
    states,
    tap,
    type_into,
)


def test_the_same_game_goes_on(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=3&reveal=0")
    pair = a_pair(board)
    tap(page, *pair, min(set(range(3)) - set(pair)))
    expect(page.locator(f"{CARDS}[data-state=taken]")).to_have_count(2)
    expect(page.locator(UP)).to_have_count(1)
    before = states(page)

    def by_enter_in_the_reveal_field():
        type_into(page, "reveal", "2")
        page.keyboard.press("Enter")

    def by_dealing_and_going_back():
        page.get_by_role("button", name="Deal").click()
        expect(page.locator(UP)).to_have_count(0)
        with page.expect_request("**/validate"), page.expect_event("load"):
            page.go_back()

    for leave_and_return in (
        by_enter_in_the_reveal_field,
        page.reload,
        lambda: (page.click("text=Strategy"), page.wait_for_selector("#maps"), page.go_back()),
        lambda: (page.click("text=Strategy"), page.click("nav >> text=Play")),
        lambda: (
            page.goto(front_end.url + "/?seed=4"),
            page.wait_for_selector(YOUR_MOVE),
            page.go_back(),
        ),
        by_dealing_and_going_back,
        lambda: page.click("#same-deal"),
    ):
        leave_and_return()
        page.wait_for_selector(YOUR_MOVE)
        assert states(page) == before
        expect(page.locator("#status")).to_contain_text("You turned")
    expect(page.locator("#copied")).to_have_text("Copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    assert {"reveal=2", "seed=3", "level=5"} <= set(link.partition("?")[2].split("&"))


def test_a_reload_hides_none_of_the_bots_cards(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=5&level=9&reveal=60")
    tap(page, *a_miss(board))
    expect(page.locator("#status")).to_contain_text("no match")
    page.reload()
    expect(page.locator("#status")).to_contain_text(re.compile("Bot turned.*no match"))
    before = page.inner_text("#status"), states(page)
    page.reload()
    expect(page.locator("#status")).to_have_text(before[0])
    assert states(page) == before[1]


def test_a_reload_while_a_pass_is_on_show_keeps_the_offer(visit, front_end):
    page, _ = dealt(visit, front_end, "/?M=7&deck=12&seed=1&reveal=0")

    def slowly_once_the_bot_passes(route):
        answer = route.fetch().json()
        if [flip["reason"] for flip in answer["played"]][-1:] == ["pass"]:
            type_into(page, "reveal", "2")
        route.fulfill(json=answer)

    page.route("**/play", slowly_once_the_bot_passes)
    on_show = "#status:text-matches('Bot turned.*no match'):visible"
    while "reveal=2" not in page.url:
        if page.is_visible(YOUR_MOVE):
            carelessly(page)
    page.wait_for_selector(on_show)
    expect(page.locator("#stalemate")).to_be_hidden()
    page.reload()
    expect(page.locator("#play-on")).to_be_focused()


def test_a_link_deals_a_finished_game_again_but_a_reload_keeps_its_review(visit, front_end):
    page, _ = dealt(visit, front_end, "/?seed=5&mode=solo&deck=6&reveal=0")
    play_on(page, by_hint)
    link = page.url
    page.reload()
    page.wait_for_selector("#review")
    page.click("text=Strategy")
    page.goto(link)
    page.wait_for_selector(YOUR_MOVE)
    assert set(states(page)) == {"down"}
