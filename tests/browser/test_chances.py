"""The bar that shows the chances during a game."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    YOUR_MOVE,
    a_miss,
    a_pair,
    card,
    chances_shown,
    dealt,
    flips_of,
    keep_games,
    like_level,
    play_alone,
    play_on,
    saved_flips,
    stop_the_clock,
)


def expect_chances(page, chances):
    """The page rounds so that its figures add up, which can move one by a point."""
    expected = {name: pytest.approx(100 * chance, abs=1) for name, chance in chances.items()}
    chances_shown(page, until=lambda shown: shown == expected)


@pytest.mark.parametrize("has_played", [False, True])
@pytest.mark.parametrize(("query", "players", "you"), [("", 2, 0), ("players=3&first=bot", 3, 2)])
def test_the_bar_is_the_forecast_at_your_rating(visit, front_end, has_played, query, players, you):
    page, board = dealt(visit, front_end, f"/?level=5&seed=1&reveal=0&{query}")
    ratings = [None] * players
    if has_played:
        games = [{"board": board, "players": 1, "flips": flips_of(2, board)}]
        ratings[you] = front_end.rest.ask("rate", {"games": games})
        keep_games(page, games)
        page, board = dealt(visit, front_end, f"/?level=5&seed=2&reveal=0&{query}")
    bots = [{"player": seat, "level": 5} for seat in range(players) if seat != you]
    names = {2: ["You", "Bot"], 3: ["Bot 1", "Bot 2", "You"]}[players]
    for _ in range(3):
        game = {"board": board, "players": players, "flips": saved_flips(page)}
        found = front_end.rest.ask("forecast", game | {"bots": bots, "ratings": ratings})
        draws = {"Draw" if players == 2 else "Shared": found["draws"]}
        expect_chances(page, dict(zip(names, found["wins"], strict=True)) | draws)
        for _ in range(2):
            like_level(5, board, players=players)(page)
            page.wait_for_selector(YOUR_MOVE)
    bar, yours = (
        page.locator(part).first.bounding_box() for part in ("#chances-bar", "#chances span")
    )
    shown = chances_shown(page, until=lambda shown: len(shown) == players + 1)
    assert 0 < yours["width"] < bar["width"]
    assert sum(shown.values()) == 100
    expect(page.locator("#practice")).to_be_hidden()


def test_alone_it_shows_the_stars_that_are_still_open(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0")
    three, two, _ = front_end.rest.ask("par", {"size": 12, "level": 6})["stars"]
    flips = []
    for made in range(two["attempts"] - 6 + 2):
        found = front_end.rest.ask("forecast", {"board": board, "players": 1, "flips": flips})
        chances, better = {}, 0
        for name, grade in (("3 stars", three), ("2 stars", two)):
            if made + 6 <= grade["attempts"]:
                limit = grade["attempts"] - made
                within = [each["chance"] for each in found["within"] if each["attempts"] <= limit]
                chances[name], better = max(within, default=0) - better, max(within, default=0)
        expect_chances(page, chances | {"1 star": 1 - better})
        flips += a_miss(board)
        play_alone(page, a_miss(board), made=made)
    expect(page.locator("#chances-key")).to_have_text("1 star 100%")


def test_only_a_decided_game_is_certain(visit, front_end):
    page, board = dealt(visit, front_end, "/?level=0&deck=12&seed=1&reveal=0")
    keys = {5: "Bot <1%", 6: "Draw <1%Bot 0%", 7: "You 100%Draw 0%Bot 0%"}
    for score, face in enumerate(sorted(set(board))[:7], start=1):
        for position in a_pair(board, board.index(face)):
            card(page, position).click()
        expect(page.locator("#scores")).to_contain_text(f"You {score}")
        expect(page.locator("#chances-key")).to_contain_text(keys.get(score, "You"))


def test_the_cards_stay_put_as_the_stars_go(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=6&seed=1&reveal=0", size=(320, 568))
    chances_shown(page, until=lambda shown: len(shown) == 3)
    top = page.locator("#felt").evaluate("felt => felt.offsetTop")
    for made in range(8):
        play_alone(page, a_miss(board), made=made)
    expect(page.locator("#chances-key")).to_have_text("1 star 100%")
    assert page.locator("#felt").evaluate("felt => felt.offsetTop") == top


def test_it_can_be_switched_off_for_good(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=1&reveal=0")
    page.get_by_role("switch", name="Show chances").click()
    expect(page.locator("#chances")).to_be_hidden()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    for position in a_miss(board):
        page.wait_for_selector(YOUR_MOVE)
        card(page, position).click()
    expect(page.locator("#status")).to_contain_text("Your turn")
    expect(page.locator("#chances")).to_be_hidden()
    assert not any("forecast" in url for url in asked)
    page.get_by_role("switch", name="Show chances").press("Space")
    expect(page.locator("#chances-key")).to_contain_text(re.compile(r"You \d+%"))


@pytest.mark.reads_requests
def test_it_goes_only_by_the_cards_on_show(visit, front_end):
    page, board = dealt(visit, front_end, "/?level=9&seed=1&reveal=60")
    chances_shown(page, until=bool)
    with page.expect_request("**/forecast") as asked:
        for position in a_miss(board):
            card(page, position).click()
    assert asked.value.post_data_json["flips"] == list(a_miss(board))
    assert "seed" not in asked.value.post_data_json


@pytest.mark.parametrize("fault", ["hangs", "fails"])
def test_a_bad_forecast_holds_nothing_up_and_leaves_no_old_figure(visit, front_end, fault):
    page, board = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0", errors_expected=True)
    chances_shown(page, until=bool)
    top = card(page, 0).bounding_box()["y"]
    stop_the_clock(page)
    page.route("**/forecast", lambda route: fault == "hangs" or route.fulfill(status=500))
    for position in a_pair(board):
        card(page, position).click()
    expect(page.locator("#scores")).to_contain_text("You 1")
    page.clock.run_for(1300)
    expect(page.locator("#chances-key")).to_have_text("Waiting for the server…")
    assert card(page, 0).bounding_box()["y"] == top
    page.clock.resume()
    play_on(page, like_level(9, board))
    for part in ("#waiting", "#problem", "#chances"):
        expect(page.locator(part)).to_be_hidden()


def test_the_bar_asks_again_by_itself(visit, front_end):
    page, board = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0", errors_expected=True)
    chances_shown(page, until=bool)
    page.route("**/forecast", lambda route: route.abort())
    for position in a_pair(board):
        card(page, position).click()
    expect(page.locator("#chances-key")).to_have_text("Waiting for the server…")
    page.unroute("**/forecast")
    chances_shown(page, until=bool)


@pytest.mark.parametrize(
    ("scores", "forecast", "key"),
    [
        ([2, 3], {"wins": [0, 0], "draws": 1}, ["You 0%", "Draw 100%", "Bot 1 0%"]),
        ([2, 2], {"wins": [0, 0], "draws": 1}, ["You <1%", "Draw >99%", "Bot 1 <1%"]),
        ([3, 0, 3], {"wins": [0] * 3, "draws": 1}, ["Shared by You and Bot 2 100%", "Bot 1 0%"]),
    ],
)
def test_the_end_of_a_game_reads_as_certain(visit, front_end, scores, forecast, key):
    script = """async ([scores, forecast]) => {
        const { keyOf, winOutcomes } = await import("./web/outcomes.js");
        const names = scores.map((_, seat) => (seat ? `Bot ${seat}` : "You"));
        const outcomes = winOutcomes({ names, deck: { groups: 6 } }, scores, forecast);
        return keyOf(outcomes).map((item) => item.textContent);
    }"""
    assert visit(front_end, "/").evaluate(script, [scores, forecast]) == key
