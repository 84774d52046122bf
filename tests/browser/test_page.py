import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.processes import free_port
from tests.support.reference import standard_deck

YOUR_MOVE = "#hint[aria-disabled=false]"
UP = ".card[data-state=up]"


def card(page, position):
    return page.locator(".card").nth(position)


def tap(page, *positions):
    """All in one go, faster than the server can answer."""
    page.evaluate("ps => ps.forEach(p => document.querySelectorAll('.card')[p].click())", positions)


def dealt(visit, server, path):
    page = visit(server, path)
    with page.expect_request("**/validate") as first:
        page.reload()
    page.wait_for_selector(YOUR_MOVE)
    return page, first.value.post_data_json["board"]


def a_miss(board):
    return 0, next(position for position, face in enumerate(board) if face != board[0])


def layout(page):
    places = "cards => cards.map(card => [card.offsetLeft, card.offsetTop - cards[0].offsetTop])"
    return page.locator(".card").evaluate_all(places)


def play_by_hints(page):
    at_first = layout(page)
    while True:
        page.wait_for_selector(f"{YOUR_MOVE}, #review:visible, #stalemate:visible")
        if page.is_visible("#review"):
            return
        if page.is_visible("#stalemate"):
            page.click("#play-on")
            continue
        assert layout(page) == at_first, "a taken card must leave a gap"
        page.click("#hint")
        if page.is_visible(".hinted"):
            page.click(".hinted")
            expect(page.locator(".hinted")).to_have_count(0)


@pytest.mark.parametrize(("deck", "pairs", "columns"), [("8", 8, 4), ("standard", 26, 13)])
def test_a_whole_game_against_the_bot(visit, front_end, deck, pairs, columns):
    front_end.rest.ask_patiently("advise", standard_deck(None))
    page = visit(front_end, f"/?deck={deck}&M=inf&reveal=0&seed=1&first=bot")
    expect(page.locator(".card")).to_have_count(2 * pairs)
    assert len({left for left, _ in layout(page)}) == columns

    play_by_hints(page)
    expect(page.locator(".card[data-state=taken]")).to_have_count(2 * pairs)
    assert sum(map(int, page.locator("#scores b").all_inner_texts())) == pairs
    expect(page.locator("#status")).to_contain_text(re.compile("win"))
    expect(page.locator("#review-totals li")).to_have_text([re.compile("played perfectly")] * 2)
    expect(page.locator("#review-title")).to_be_focused()


def test_alone_against_par_with_an_overlooked_pair_in_the_review(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&M=inf&reveal=0&seed=2")
    first, other = a_miss(board)
    for attempts, taps in enumerate([(first, other), (board.index(board[first], 1), other)], 1):
        tap(page, *taps)
        expect(page.locator("#scores")).to_contain_text(f"Attempts {attempts}")
        page.wait_for_selector(YOUR_MOVE)
    play_by_hints(page)
    par = front_end.rest.ask("move", {"n": 6, "k": 0, "objective": "solo"})["value"]
    expect(page.locator("#status")).to_contain_text(f"Par is {par:.1f}.")
    expect(page.locator("#review-flips")).to_contain_text("A known pair was overlooked.")


def test_two_bots_reach_a_stalemate_and_may_stop(visit, front_end):
    page = visit(front_end, "/?mode=watch&deck=18&M=7&reveal=0&seed=1")
    top = "board => board.getBoundingClientRect().top + scrollY"
    page.wait_for_selector("#scores li")
    board_top = page.locator("#board").evaluate(top)
    page.wait_for_selector("#stalemate:visible")
    assert page.locator("#board").evaluate(top) == board_top, "the offer must not move the cards"
    page.click("#stop")
    expect(page.locator("#status")).to_contain_text("Stopped in a stalemate")
    expect(page.locator("#review-totals")).to_contain_text("Bot 2 played perfectly")


def test_stray_taps_do_nothing_and_a_miss_stays_for_five_seconds(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=1")
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    first, second = a_miss(board)
    tap(page, first, first, second, 14)
    page.clock.run_for(1)
    while page.locator(UP).count() < 2:
        page.clock.run_for(1)
    tap(page, 15)
    page.clock.run_for(4000)
    assert [card(page, p).get_attribute("data-state") for p in (first, second)] == ["up", "up"]
    expect(page.locator(UP)).to_have_count(2)

    with page.expect_request("**/validate") as bots_first:
        page.clock.run_for(1100)
    expect(page.locator("#status")).to_contain_text("Bot turned")
    tap(page, 13)
    with page.expect_request("**/validate") as bots_second:
        page.clock.resume()
    game = bots_second.value.post_data_json
    assert game["flips"] == [first, second, *bots_first.value.post_data_json["turn"]]
    question = {"board": board, "flips": game["flips"], "M": 5, "seed": 1}
    assert game["turn"] == [front_end.rest.ask("advise", question)["position"]]


def test_the_keyboard_the_labels_and_the_bots_memory(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&reveal=0&seed=1")
    assert page.inner_text("#board").strip() == ""
    card(page, 0).focus()
    for key in ("Enter", "ArrowDown", "ArrowRight", "Space"):
        page.keyboard.press(key)
    assert board[0] != board[5]
    expect(page.locator("#scores")).to_contain_text("Attempts 1")
    page.wait_for_selector(YOUR_MOVE)
    for key in ("Tab", "Enter", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#advice")).to_contain_text("turn a new card. Try row")
    label = f"row 2, column 2: face down, remembered as {board[5]}"
    expect(page.get_by_role("button", name=label)).to_be_visible()


def test_a_seed_in_the_address_deals_the_same_board_and_the_form_a_new_one(visit, front_end):
    page, board = dealt(visit, front_end, "/?deck=12")
    assert dealt(visit, front_end, page.url.removeprefix(front_end.url))[1] == board
    page.fill("[name=seed]", "77")
    with page.expect_request("**/validate") as first:
        page.get_by_role("button", name="Deal").click()
    assert "seed=77" in page.url
    assert first.value.post_data_json["board"] != board


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("deck=<img src=x>", "deck must be one of 6, 8, 12, 18, standard, not “<img src=x>”"),
        ("reveal=-1", "reveal must be a number from 0 to 60"),
        ("seed=abc", "seed must be a whole number"),
        ("view=other", "view must be play or strategy"),
    ],
)
def test_a_bad_address_gets_a_message_and_a_game(visit, front_end, query, words):
    page = visit(front_end, f"/?{query}")
    expect(page.locator("#problem")).to_contain_text(words)
    page.wait_for_selector(YOUR_MOVE)


def test_a_bad_value_in_the_form_gets_a_message(visit, front_end):
    page = visit(front_end, "/")
    page.fill("[name=reveal]", "600")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#problem")).to_contain_text("Seconds to see a miss must be a number")


def test_text_from_the_api_stays_text(visit, front_end):
    def with_markup(route):
        advice = route.fetch().json() | {"explanation": "<i>tricky</i>"}
        route.fulfill(body=json.dumps(advice))

    page = visit(front_end, "/")
    page.route("**/advise", with_markup)
    page.reload()
    page.click(YOUR_MOVE)
    expect(page.locator("#advice")).to_contain_text("<i>tricky</i>")


def test_a_pending_table_and_a_lost_server_are_shown_and_retried(visit, launch):
    redis, port = launch.redis(), free_port()
    server = launch.front_end("--http-port", port, redis_url=redis.url)
    page = visit(server, "/?deck=standard&M=3", errors_expected=True)
    expect(page.locator("#waiting")).to_contain_text("is not ready")
    launch.worker(redis.url)
    page.wait_for_selector(YOUR_MOVE)

    server.kill()
    card(page, 7).click()
    expect(page.locator("#waiting")).to_contain_text("not answering")
    server.start()
    expect(card(page, 7)).to_have_attribute("data-state", "up")
    expect(page.locator("#waiting")).to_be_hidden()


def test_a_server_with_keys_asks_for_one(visit, launch):
    page = visit(launch.front_end(api_keys="sesame"), "/", errors_expected=True)
    page.get_by_label("API key").fill("sesame")
    page.keyboard.press("Enter")
    page.wait_for_selector(YOUR_MOVE)


def test_the_strategy_view(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=26&M=7")
    expect(page.locator("#cell")).to_contain_text("n = 26, k = 0: two new cards")
    for _ in range(5):
        page.locator("#move-map").press("ArrowUp")
    expect(page.locator("#cell")).to_have_text("n = 26, k = 5: one new card, value 0.0564")
    painted = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(50, 0, canvas.width, 150);
        return new Set(new Uint32Array(data.buffer)).size;
    }"""
    assert page.locator("#value-map").evaluate(painted) > 20

    refused = visit(front_end, "/?view=strategy&n=1000&M=inf", errors_expected=True)
    expect(refused.locator("#problem")).to_contain_text("lower n or M")
    expect(refused.locator("#maps")).to_be_hidden()


def test_the_reference_loads_nothing_from_outside(visit, front_end):
    expect(visit(front_end, "/docs").get_by_text("/v1/advise")).to_be_visible()
