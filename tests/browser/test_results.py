"""What the page says when a game is over: the review, the stars and the player's memory."""

import re

import pytest
from playwright.sync_api import expect

from memory_solver import GameState, Rules, player_at_level
from tests.support.page import YOUR_MOVE, a_miss, a_pair, by_hint, dealt, play_alone, play_on, tap


def flips_of(level, board):
    state, player, flips = GameState(board, Rules(players=1)), player_at_level(level, seed=1), []
    while not state.finished:
        flips.append(player.choose(state))
        state.push(flips[-1])
    return flips


@pytest.mark.parametrize(
    "query", ["level=10", "level=10&players=3", "level=10&deck=triples", "M=inf"]
)
def test_the_oracle_makes_no_mistakes(visit, front_end, query):
    page = visit(front_end, f"/?mode=watch&{query}&seed=1&reveal=0")
    play_on(page, None)
    for total in page.locator("#review-totals li").all_inner_texts():
        assert re.search(r"accuracy 100%.*with no mistakes.$", total)


def test_a_review_gives_the_apis_accuracy_and_measures_mistakes_in_pairs(visit, front_end):
    page = visit(front_end, "/?mode=watch&level=0&deck=6&seed=1&reveal=0")
    page.wait_for_selector("#review")
    with page.expect_response("**/review") as reply:
        page.reload()
    expect(page.locator("#review-totals li")).to_contain_text(
        [
            f"accuracy {int(100 * each['accuracy'])}%. {each['attempts']} attempts, "
            f"with {each['mistakes']} mistakes."
            for each in reply.value.json()["totals"]
        ]
    )
    worst = max(flip["cost"] for flip in reply.value.json()["flips"]) / 2
    assert 0 < worst <= 6
    expect(page.locator("#review h3").first).to_contain_text(f"about {round(worst, 1):g} pairs")
    expect(page.locator("#review")).to_contain_text("against opponents who forget nothing")


def test_a_review_of_bots_does_not_say_you(visit, front_end):
    page = visit(front_end, "/?mode=watch&level=3&deck=6&seed=1&reveal=0")
    expect(page.locator("#review-attempts li")).to_have_count(3)
    assert not re.search(r"\byou", page.inner_text("#review"), re.I)


@pytest.mark.reads_requests
@pytest.mark.parametrize("second_card", ["new_card", "take_pair"])
def test_a_lucky_match_is_called_that_and_names_its_first_card(visit, front_end, second_card):
    page, board = dealt(visit, front_end, "/?level=9&deck=6&seed=1&reveal=0")
    first, partner = a_pair(board)
    tap(page, first, partner)
    expect(page.locator("#scores")).to_contain_text("You 1")

    def with_a_cost(route):
        review = route.fetch().json()
        review["flips"][0] |= {"cost": 0.5, "best": "pass", "comment": "Pass instead."}
        review["flips"][1] |= {"played": second_card}
        route.fulfill(json=review)

    page.route("**/review", with_a_cost)
    play_on(page, by_hint)
    words = f"{board[0]} (row 1, column 1), and that was a poor choice, although this pair was won"
    expect(page.locator("#review-attempts p")).to_contain_text(words)
    expect(page.locator("#review-attempts .card").first).to_have_attribute("data-order", "1")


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
    expect(page.locator("#review-title:focus")).to_have_css("outline-width", "3px")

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
    words = rf"about level {rating['level']:.1f}.* from {rating['low']:.1f} to .* In 2 games"
    page.reload()
    expect(page.locator("#rating-text")).to_contain_text(re.compile(words))

    page.select_option("[name=mode]", "bot")
    page.select_option("[name=players]", "4")
    page.evaluate("scrollTo(0, 0)")
    next_game = page.get_by_role("button", name=f"Play a level {round(rating['level'])} bot").first
    expect(next_game).to_be_in_viewport(ratio=1)
    next_game.press("Enter")
    page.wait_for_selector(YOUR_MOVE)
    expect(page.locator("#scores")).to_have_text("You 0Bot 0")
    assert f"level={round(rating['level'])}&" in page.url

    page.get_by_role("button", name="Clear my games").press("Enter")
    expect(page.locator("#rating-text")).to_contain_text("Finish a game")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#rating-text")).to_contain_text(re.compile(words))
    page.get_by_role("button", name="Clear my games").press("Enter")
    page.reload()
    expect(page.locator("#rating-text")).to_contain_text("Finish a game")
    expect(page.locator("#matched-bot")).to_be_hidden()
