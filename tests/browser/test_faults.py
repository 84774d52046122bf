"""Bad addresses, bad values, and a server that misbehaves."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.nginx import documented_location, start_nginx
from tests.support.page import (
    CARDS,
    UP,
    YOUR_MOVE,
    a_miss,
    beside,
    dealt,
    like_level,
    play_on,
    saved_flips,
    stop_the_clock,
    tap,
    type_into,
)
from tests.support.processes import free_port


def test_every_bad_name_and_value_in_an_address_is_named(visit, front_end):
    page = visit(front_end, "/?view=other&deck=<img src=x>&reveal=-1&mem=7&together=maybe")
    expect(page.locator("#problem li")).to_contain_text(
        [
            "view must be play or strategy",
            "not “<img src=x>”",
            "a number from 0 to 60",
            "“mem”",
            "true or false",
        ]
    )
    expect(beside(page, "deck")).to_be_visible()
    page.wait_for_selector(YOUR_MOVE)

    page = visit(front_end, "/?view=strategy&n=abc&lead=3")
    expect(page.locator("#problem li")).to_contain_text(["“abc”", "lead counts only"])
    for name in ("n", "lead"):
        expect(beside(page, name)).to_be_visible()


@pytest.mark.parametrize(
    ("query", "name"),
    [("goal=win", "goal"), ("level=3&M=7", "level"), ("mode=solo&players=3", "players")],
)
def test_an_option_that_is_not_used_says_so_until_it_is(visit, front_end, query, name):
    page = visit(front_end, f"/?{query}")
    expect(page.locator("#problem")).to_contain_text(f"{name} is not used")
    page.select_option("[name=mode]", "bot")
    if name != "players":
        page.select_option("#play [name=M]", "5" if name == "goal" else "")
    expect(page.locator("#problem")).to_be_hidden()
    expect(beside(page, name)).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "name", "value"),
    [
        ("together=false", "together", ""),
        ("Together=Yes", "together", "true"),
        ("first=bot", "first", "bot"),
        ("m=Perfect", "M", "inf"),
        ("LEVEL=6.5", "level", "6.5"),
        ("level=10.0", "level", "10"),
        ("level=6.50", "level", "6.5"),
        ("deck=12.0", "deck", "12"),
        ("VIEW=Strategy&N=9", "n", "9"),
    ],
)
def test_an_address_as_people_write_it_is_understood_and_in_view(
    visit, front_end, query, name, value
):
    page = visit(front_end, f"/?{query}")
    field = page.locator(f"main:visible [name={name}]")
    expect(field).to_have_value(value)
    expect(field).to_be_visible(visible=bool(value))
    expect(page.locator("#problem")).to_be_hidden()


def test_a_bad_value_is_named_beside_its_field_and_stays_in_view(visit, front_end):
    page = visit(front_end, "/", size=(390, 720))
    type_into(page, "seed", "-5")
    page.get_by_role("button", name="Deal").click()
    expect(beside(page, "seed")).to_contain_text("a whole number from 0")
    expect(beside(page, "seed")).to_be_in_viewport()
    expect(page.locator("[name=seed]")).to_be_focused()


@pytest.mark.parametrize("fault", ["hangs", "fails"])
def test_a_bad_answer_gets_a_sign_within_two_seconds_and_a_retry(visit, front_end, fault):
    page, board = dealt(visit, front_end, "/?seed=1", errors_expected=True)
    stop_the_clock(page)
    page.route(
        "**/play",
        lambda route: fault == "hangs" or route.fulfill(status=500, body="<html>"),
        times=1,
    )
    with page.expect_request("**/play"):
        tap(page, *a_miss(board))
    page.clock.run_for(1900)
    expect(page.locator("#waiting")).to_contain_text("server")
    expect(page.locator("#waiting")).not_to_contain_text("first")
    if fault == "hangs":
        page.clock.run_for(30_000)
    page.clock.resume()
    expect(page.locator("#status")).to_contain_text("no match")
    expect(page.locator("#waiting")).to_be_hidden()


def test_a_pending_table_and_a_lost_server_are_shown_and_retried(visit, launch):
    redis, port = launch.redis(), free_port()
    server = launch.front_end("--http-port", port, redis_url=redis.url)
    page = visit(server, "/?deck=standard&M=3&first=bot&reveal=0", errors_expected=True)
    expect(page.locator("#waiting")).to_contain_text(
        "for the first time. That takes up to half a minute"
    )
    launch.worker(redis.url)
    page.wait_for_selector(YOUR_MOVE)

    server.kill()
    page.click("#hint")
    expect(page.locator("#waiting")).to_contain_text("not answering")
    server.start()
    page.wait_for_selector(".hinted")
    expect(page.locator("#waiting")).to_be_hidden()


def test_an_outage_behind_nginx_loses_nothing(visit, launch):
    server = launch.front_end("--http-port", free_port(), root_path="/oracle")
    proxy = SimpleNamespace(url=start_nginx(launch, documented_location(server)))
    page, board = dealt(visit, proxy, "/oracle/?deck=6&seed=1&reveal=0", errors_expected=True)
    for stop, start, words in (
        (server.freeze, server.thaw, "Waiting for the server"),
        (server.kill, server.start, "not answering"),
    ):
        before = saved_flips(page)
        stop()
        for _ in range(2):
            like_level(9, board)(page)
        expect(page.locator("#waiting")).to_contain_text(words)
        tapped = saved_flips(page)
        start()
        page.wait_for_selector(YOUR_MOVE)
        expect(page.locator("#waiting")).to_be_hidden()
        assert (len(tapped), saved_flips(page)[: len(tapped)]) == (len(before) + 2, tapped)
    play_on(page, like_level(9, board))
    expect(page.locator("#graph")).to_be_visible()
    expect(page.locator("#problem")).to_be_hidden()


def test_taps_on_a_page_that_has_lost_its_server_are_not_played(visit, launch):
    server = launch.front_end("--http-port", free_port())
    page, _ = dealt(visit, server, "/?mode=solo&seed=1&reveal=0", errors_expected=True)
    server.kill()
    for position in range(8):
        page.locator(CARDS).nth(position).click(force=True)
    expect(page.locator("#waiting")).to_contain_text("not answering")
    page.locator("#retry").focus()
    server.start()
    page.wait_for_selector(YOUR_MOVE)
    expect(page.locator("#scores")).to_contain_text("Attempts 1Par")
    expect(page.locator(UP)).to_have_count(0)
    expect(page.locator(f"{CARDS}:focus")).to_have_count(1)


@pytest.mark.parametrize("key", ["sesame", "clé", "ключ 🔑"])
def test_a_server_with_keys_asks_for_one_in_view_and_keeps_the_focus(visit, launch, key):
    server = launch.front_end(api_keys=key)
    assert server.http.get("/v1/move?n=4&k=0", headers={"x-api-key": key.encode()}).is_success
    page = visit(server, "/?deck=standard", errors_expected=True, size=(320, 568))
    for words, typed in (("needs an API key", "cl?"), ("was refused", key)):
        expect(page.get_by_label(words).last).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator("#key-field")).to_be_focused()
        expect(page.locator("#key")).to_be_in_viewport(ratio=1)
        page.keyboard.type(f"{typed}\n")
    page.wait_for_selector(YOUR_MOVE)
    expect(page.locator(f"{CARDS}:focus-visible")).to_have_count(1)


def test_a_very_long_key_is_refused_and_asked_for_again(visit, launch):
    page = visit(launch.front_end(api_keys="sesame"), "/", errors_expected=True)
    expect(page.locator("#key-field")).to_be_focused()
    page.keyboard.insert_text("ключ" * 5000)
    page.keyboard.press("Enter")
    expect(page.get_by_label("was refused").last).to_be_focused()
    page.evaluate("sessionStorage.key = JSON.stringify('k'.repeat(20000))")
    page.reload()
    expect(page.get_by_label("was refused").last).to_be_focused()
    page.keyboard.type("sesame\n")
    page.wait_for_selector(YOUR_MOVE)


def test_a_hint_that_has_not_come_is_dropped_with_its_move(visit, front_end):
    page, board = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0", errors_expected=True)
    page.route("**/advise", lambda route: route.abort())
    page.click("#hint")
    expect(page.locator("#waiting")).to_contain_text("not answering")
    tap(page, *a_miss(board))
    page.unroute("**/advise")
    expect(page.locator("#waiting")).to_be_hidden()
    page.wait_for_selector(YOUR_MOVE)
    expect(page.locator(".hinted")).to_have_count(0)
    expect(page.locator("#practice")).to_be_hidden()


def test_the_reveal_field_takes_keys_and_lets_the_focus_go(visit, front_end):
    page = visit(front_end, "/")
    page.locator("[name=players]").focus()
    page.keyboard.press("Tab")
    page.keyboard.type("99")
    expect(beside(page, "reveal")).to_contain_text("from 0 to 60")
    assert "reveal=5&" in page.url
    page.keyboard.press("Backspace")
    expect(beside(page, "reveal")).to_have_count(0)
    assert "reveal=9&" in page.url
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Deal")).to_be_focused()


def test_the_page_under_a_prefix(visit, launch):
    page = visit(launch.front_end(root_path="/oracle"), "/oracle")
    with page.expect_request("**/oracle/v1/advise"):
        page.click(YOUR_MOVE)
    page.wait_for_selector(".hinted")
