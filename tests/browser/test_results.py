"""What the page says when a game is over: the stars, the player's memory and the next bot."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    YOUR_MOVE,
    a_miss,
    by_hint,
    card,
    dealt,
    flips_of,
    keep_games,
    play_alone,
    play_on,
)


@pytest.mark.parametrize(("level", "stars"), [(9, 3), (1, 1)])
def test_stars_and_the_place_among_the_levels(visit, front_end, level, stars):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0", size=(320, 568))
    flips = flips_of(level, board)
    page.locator("#hint").focus()
    page.keyboard.press("Shift+Tab")
    play_alone(page, flips)
    expect(page.get_by_role("img", name=re.compile(f"{stars} stars? out of 3"))).to_be_in_viewport()
    expect(page.locator("#status")).to_be_in_viewport(ratio=1)
    expect(page.locator("#status")).to_contain_text("par (9.2)")
    expect(page.locator("#status:focus")).to_have_css("outline-width", "3px")

    par = front_end.rest.ask("par", {"size": 12, "level": 6})
    within = {each["percent"]: each["attempts"] for each in par["percentiles"]}
    expect(page.locator("#stars-text")).to_contain_text(f"Three stars take {within[30]} attempts")
    rows = page.locator("#levels li").all_text_contents()
    assert (rows[0], rows[3]) == (f"You{len(flips) // 2}", f"Level 6{within[10]}\u2013{within[90]}")


def test_triples_alone_end_with_a_par_a_review_and_stars(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=triples&seed=1&reveal=0")
    play_alone(page, a_miss(board) * 2)
    play_on(page, by_hint)
    expect(page.locator("#status")).to_contain_text("par (")
    expect(page.locator("#review-totals")).to_contain_text("wasted about 1 attempt")
    expect(page.locator("#stars-won")).to_be_visible()
    expect(page.locator("#stars")).to_contain_text("These stars do not count, since you had help.")


def test_the_players_memory_is_rated_matched_and_cleared(visit, front_end):
    games = []
    for seed in (1, 2):
        page, board = dealt(visit, front_end, f"/?mode=solo&deck=6&seed={seed}&reveal=0")
        games.append({"board": board, "players": 1, "flips": flips_of(5, board)})
        play_alone(page, games[-1]["flips"])
        page.wait_for_selector("#review")
    rating = front_end.rest.ask("rate", {"games": games})
    words = rf"From 2 games, it is about level {rating['level']:.1f}.* from {rating['low']:.1f} to"
    page.reload()
    expect(page.locator("#rating-text")).to_contain_text(re.compile(words))

    page.select_option("[name=mode]", "bot")
    page.select_option("[name=players]", "4")
    page.evaluate("scrollTo(0, 0)")
    next_game = page.get_by_role("button", name=re.compile("Play a level .* bot")).first
    expect(next_game).to_be_in_viewport(ratio=1)
    level = next_game.inner_text().split()[3]
    next_game.press("Enter")
    page.wait_for_selector(YOUR_MOVE)
    expect(page.locator("#scores")).to_have_text("You 0Bot 0")
    assert f"level={level}&" in page.url

    page.get_by_role("button", name="Clear my rating").press("Enter")
    expect(page.locator("#rating-text")).to_contain_text("Finish a game")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#rating-text")).to_contain_text(re.compile(words))
    page.get_by_role("button", name="Clear my rating").press("Enter")
    page.reload()
    expect(page.locator("#rating-text")).to_contain_text("Finish a game")
    expect(page.locator("#matched-bot")).to_be_hidden()
    for view in ("Strategy", "Play"):
        page.get_by_role("link", name=view, exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#rating-text")).to_contain_text(re.compile(words))
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


@pytest.mark.parametrize(("memory", "query"), [(3, "deck=12"), (7, "deck=triples&first=bot")])
def test_the_bot_on_offer_gives_an_even_game(visit, front_end, memory, query):
    page, board = dealt(visit, front_end, "/?deck=12&seed=1&reveal=0")
    games = [{"board": board, "players": 1, "flips": flips_of(memory, board)}]
    yours = front_end.rest.ask("rate", {"games": games})
    keep_games(page, games)
    page.goto(f"{front_end.url}/?{query}&reveal=0")
    level = page.locator("#matched-bot:visible").inner_text().split()[3]
    page.click("#matched-bot")
    page.reload()
    expect(page.locator("[name=level]")).to_have_value(level)
    expect(page.locator("#problem")).to_be_hidden()

    you, rules = (1, {"size": 18, "group_size": 3}) if "triples" in query else (0, {"size": 24})
    game = rules | {"bots": [{"player": 1 - you, "level": float(level)}]}
    ratings = [yours if seat == you else None for seat in (0, 1)]
    found = front_end.rest.ask("forecast", game | {"ratings": ratings})
    assert found["wins"][you] + found["draws"] / 2 == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("height", [340, 500])
def test_a_game_that_is_finished_by_keyboard_leaves_the_focus_in_view(visit, front_end, height):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0", size=(1000, height))
    for position in sorted(range(12), key=board.__getitem__):
        page.wait_for_selector(YOUR_MOVE)
        card(page, position).press("Enter")
    page.wait_for_selector("#stars")
    expect(page.locator(":focus")).to_contain_text("Cleared in 6 attempts")
    expect(page.locator(":focus")).to_be_in_viewport(ratio=1)


def test_on_a_small_phone_on_its_side_the_result_uses_the_width(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0", size=(568, 320))
    play_alone(page, flips_of(9, board))
    expect(page.locator("#stars-won")).to_be_in_viewport(ratio=1)
    assert page.locator("#standing").bounding_box()["width"] > 500


def test_a_game_that_cannot_be_rated_yet_says_so_and_is_rated_later(visit, front_end):
    page, board = dealt(
        visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0", errors_expected=True
    )
    page.route("**/rate", lambda route: route.fulfill(status=500))
    play_alone(page, flips_of(5, board))
    expect(page.locator("#rating-text")).to_contain_text("Waiting for the server to rate")
    page.unroute("**/rate")
    expect(page.locator("#rating-text")).to_contain_text("From 1 game")
