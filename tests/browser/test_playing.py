import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    CARDS,
    UP,
    YOUR_MOVE,
    a_miss,
    a_pair,
    by_hint,
    card,
    carelessly,
    dealt,
    play_on,
    resume,
    saved_flips,
    states,
    stop_the_clock,
    tap,
    type_into,
)
from tests.support.processes import eventually
from tests.support.samples import sample


@pytest.mark.parametrize(
    ("query", "players", "groups"),
    [
        ("deck=8&first=bot&seed=1", 2, 8),
        ("deck=8&level=4&seed=9", 2, 8),
        ("deck=8&level=4&seed=26", 2, 8),
        ("deck=6&players=3&seed=1", 3, 6),
        ("deck=standard&M=perfect&seed=1", 2, 26),
        ("deck=triples&players=4&level=7&seed=1", 4, 6),
        ("deck=6&together=true&seed=1", 2, 6),
    ],
)
def test_a_whole_game_by_hints(visit, front_end, query, players, groups):
    page = visit(front_end, f"/?{query}&reveal=0")
    page.wait_for_selector(CARDS)
    play_on(page, by_hint)
    assert set(states(page)) == {"taken"}
    scores = list(map(int, page.locator("#scores b").all_inner_texts()))
    assert (len(scores), sum(scores)) == (players, groups)
    expect(page.locator("#status")).to_contain_text("win")
    yours, *others = page.locator("#review-totals li").all_inner_texts()
    assert re.fullmatch(r"You: accuracy 100%. \d+ attempts?, with no mistakes.", yours)
    assert len(others) == players - 1
    expect(page.locator("#rating-text")).to_contain_text("Finish a game")
    expect(page.locator("#status")).to_be_focused()


def test_a_lost_game_shows_its_worst_attempts_on_the_board(visit, front_end):
    page, _ = dealt(visit, front_end, "/?seed=5&reveal=0")
    play_on(page, carelessly)
    expect(page.locator("#status")).to_contain_text("Bot wins")
    titles = page.locator("#review-attempts h3").all_inner_texts()
    form = r"Your attempt (\d+) (?:cost about ([\d.]+) pair|missed the)"
    found = [re.match(form, title) for title in titles]
    assert 1 <= len(found) == len({match[1] for match in found}) <= 3
    assert any(match[2] for match in found)
    assert all(float(match[2] or 0) <= 8 for match in found)
    for attempt in page.locator("#review-attempts li").all():
        expect(attempt.locator(".turned[data-state=up]")).to_have_count(2)
        assert attempt.locator(".better").count()


def test_a_hint_goes_by_all_that_the_person_saw(visit, front_end):
    page = visit(front_end, "/?M=3&seed=9&reveal=0")
    for cards in ((6, 14), (4, 5), (9,)):
        page.wait_for_selector(YOUR_MOVE)
        tap(page, *cards)
    page.click("#hint")
    expect(card(page, 6)).to_have_class(re.compile("hinted"))


def test_at_a_stalemate_a_hint_tries_to_win_and_stopping_names_the_winner(visit, front_end):
    page, _ = dealt(visit, front_end, "/?M=7&deck=12&seed=1&reveal=0")
    play_on(page, carelessly, until="#stalemate:visible")
    yours, bots = map(int, page.locator("#scores b").all_inner_texts())
    assert yours < bots
    page.reload()
    expect(page.locator("#play-on")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(f"{CARDS}:focus")).to_have_count(1)
    page.click(YOUR_MOVE)
    expect(page.locator("#advice")).to_contain_text("new card")
    expect(page.locator("#advice")).not_to_contain_text("Stopping")

    bots_only = visit(front_end, "/?mode=watch&deck=18&M=7&reveal=0&seed=1")
    bots_only.click("#stop")
    expect(bots_only.locator("#status")).to_contain_text(
        re.compile(r"Stopped in a stalemate. Bot \d.* win")
    )
    expect(bots_only.locator("#review-totals li")).to_have_count(2)


def test_52_cards_alone_names_the_waste_and_the_par(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&deck=standard&reveal=0&seed=1")
    miss = 0, next(p for p, face in enumerate(board) if face[0] != board[0][0])
    for attempts in range(1, sample(11, 31) + 1):
        tap(page, *miss)
        expect(page.locator("#scores")).to_contain_text(f"Attempts {attempts}Par 39.9")
    play_on(page, by_hint)
    expect(page.locator("#status")).to_contain_text("over par (39.9)")
    expect(page.locator("#review-totals")).to_contain_text(f"wasted about {attempts - 1} attempts")
    expect(page.locator("#levels li")).to_have_count(7)


@pytest.mark.parametrize(("query", "attempt"), [("level=0", a_pair), ("mode=solo", a_miss)])
def test_a_tap_after_a_pair_or_alone_during_a_reveal_counts(visit, front_end, query, attempt):
    page, board = dealt(visit, front_end, f"/?{query}&seed=1&reveal=60")
    tap(page, *attempt(board))
    expect(page.locator("#status")).to_contain_text("match")
    third = max(set(range(16)) - set(attempt(board)))
    tap(page, third)
    expect(card(page, third)).to_have_attribute("data-state", "up", timeout=20_000)
    expect(page.locator(UP)).to_have_count(1)


@pytest.mark.parametrize("by", ["a card", "the felt", "a key"])
def test_a_click_ends_each_wait_for_the_bot_and_hides_none_of_its_cards(visit, front_end, by):
    page, board = dealt(visit, front_end, "/?level=0&seed=1&reveal=60")
    stop_the_clock(page)
    for position in a_miss(board):
        card(page, position).click()
    hurry = {
        "a card": lambda: card(page, 15).click(force=True),
        "the felt": lambda: page.click("#felt", position={"x": 5, "y": 5}),
        "a key": lambda: card(page, 15).press("Enter"),
    }[by]
    for words in ("You turned .*no match", "You turned", r"Bot turned \w+\.", "Bot .*no match"):
        expect(page.locator("#status")).to_contain_text(re.compile(words))
        page.clock.run_for(450)  # Any sooner, and it is a double click.
        hurry()
    page.wait_for_selector(YOUR_MOVE)
    assert saved_flips(page)[4:] == ([] if by == "the felt" else [15])


def test_a_double_click_does_not_hide_the_bots_miss(visit, front_end):
    page, board = dealt(visit, front_end, "/?level=0&seed=1")
    stop_the_clock(page)
    tap(page, *a_miss(board))
    expect(page.locator("#status")).to_contain_text("no match")
    for milliseconds in (5000, 800):
        page.clock.run_for(milliseconds)
    expect(page.locator("#status")).to_have_text(re.compile(r"Bot turned \w+\."))
    card(page, 15).dblclick(force=True)
    expect(page.locator("#status")).to_have_text(re.compile("Bot turned .*no match"))
    assert len(saved_flips(page)) == 4


def test_a_hint_names_the_card_that_it_points_at(visit, front_end):
    page, _ = dealt(visit, front_end, "/?level=4&deck=8&seed=5&reveal=0")
    answers = []
    page.on("response", lambda reply: "advise" in reply.url and answers.append(reply.json()))

    def by_a_hint_that_is_true(page):
        page.click("#hint")
        page.wait_for_selector(".hinted")
        said, reason = page.inner_text("#advice"), answers[-1]["reason"]
        assert ("take " in said, "topping" in said) == (reason == "take_pair", False), said
        page.click(".hinted")

    play_on(page, by_a_hint_that_is_true, until="#scores li:first-child b:text-is('3')")
    assert any(advice["stalemate"] for advice in answers)


def test_a_double_click_does_not_start_the_next_attempt(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=5&mode=solo")
    stop_the_clock(page)
    tap(page, *a_miss(board))
    expect(page.locator("#status")).to_contain_text("no match")
    tap(page, a_miss(board)[1])
    assert states(page).count("up") == 2


@pytest.mark.reads_requests
def test_a_miss_stays_for_five_seconds_and_takes_one_call(visit, front_end):
    page, board = dealt(visit, front_end, "/?seed=1")
    stop_the_clock(page)
    sent, (first, second) = [], a_miss(board)
    page.on(
        "request", lambda request: "forecast" in request.url or sent.append(request.post_data_json)
    )
    tap(page, first, first, second, 14)
    expect(page.locator("#status")).to_contain_text("no match")
    page.clock.run_for(4900)
    assert [p for p, state in enumerate(states(page)) if state == "up"] == [first, second]
    page.clock.run_for(1000)
    expect(page.locator("#status")).to_contain_text("Bot turned")
    assert [request["flips"] for request in sent] == [[first, second]]
    assert states(page).index("up") == front_end.rest.ask("play", sent[0])["played"][0]["position"]


@pytest.mark.reads_requests
def test_the_keyboard_the_labels_and_the_memory(visit, front_end):
    page = visit(front_end, "/?mode=solo&reveal=0")
    type_into(page, "seed", "1")
    page.get_by_role("button", name="Deal").focus()
    with page.expect_request("**/validate") as first:
        page.keyboard.press("Enter")
    page.wait_for_selector(YOUR_MOVE)
    expect(card(page, 0)).to_be_focused()
    expect(card(page, 0)).to_have_css("outline-width", "4px")
    expect(page.get_by_text("Move with the arrow keys, and turn")).to_be_visible()
    assert (page.inner_text("#board").strip(), "seed=1" in page.url) == ("", True)

    for key in ("Enter", "ArrowDown", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#scores")).to_contain_text("Attempts 1")
    page.wait_for_selector(YOUR_MOVE)
    for key in ("Tab", "Enter", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#advice")).to_contain_text("turn a new card. Try row")
    label = f"row 2, column 2: face down, remembered as {first.value.post_data_json['board'][5]}"
    expect(page.get_by_role("button", name=label)).to_be_visible()


def test_a_first_visit_has_the_rules_and_the_words(visit, front_end):
    page = visit(front_end, "/")
    expect(page.locator("#rules li:visible")).to_have_count(4)
    expect(page.locator("dt:visible")).to_have_text(["Par", "Pass", "Stalemate", "Margin"])
    page.reload()
    expect(page.locator("#rules li:visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("deck=triples", "The first that differs ends the attempt"),
        ("deck=standard", "Cards match by rank"),
        ("M=7", "you may stop at that score: a stalemate"),
        ("mode=solo", "as few attempts as you can"),
    ],
)
def test_the_rules_shown_are_the_rules_played(visit, front_end, query, words):
    expect(visit(front_end, f"/?{query}").locator("#rules")).to_contain_text(words)


def test_a_bot_that_plays_by_a_rule_of_thumb_is_said_to(visit, front_end):
    expect(visit(front_end, "/?deck=triples&M=3").locator("#rule-of-thumb")).to_be_visible()
    page = visit(front_end, "/?view=strategy")
    with page.expect_response("**/advise"):
        page.goto(front_end.url + "/?M=3")
    page.click(YOUR_MOVE)
    expect(page.locator("#advice")).to_contain_text("Try row")
    expect(page.get_by_text("rule of thumb")).to_be_hidden()


@pytest.mark.reads_requests
def test_text_from_the_api_stays_text_and_a_rule_of_thumb_is_named(visit, front_end):
    def with_markup(route):
        advice = route.fetch().json() | {"explanation": "<i>tricky</i>", "basis": "heuristic"}
        route.fulfill(body=json.dumps(advice))

    page = visit(front_end, "/")
    page.route("**/advise", with_markup)
    page.click(YOUR_MOVE)
    expect(page.locator("#advice")).to_contain_text(re.compile("<i>tricky</i>.*rule of thumb"))


@pytest.mark.parametrize(("deck", "size"), [("6", 2), ("triples", 3)])
def test_cards_named_at_once_show_nothing_until_the_last(visit, front_end, deck, size):
    page, board = dealt(visit, front_end, f"/?together=true&deck={deck}&level=9&seed=1&reveal=60")
    expect(page.locator("#rules")).to_contain_text("turned together")
    tap(page, *range(size - 1))
    expect(page.locator("#status")).to_contain_text("You named row 1, column 1")
    page.reload()
    page.wait_for_selector(YOUR_MOVE)
    page.check("#show-memory")
    expect(page.locator("#advice")).to_have_text("The bot remembers no cards.")
    assert states(page)[:size] == ["named"] * (size - 1) + ["down"]
    assert board[0] not in page.inner_html("#table")
    tap(page, size - 1)
    expect(page.locator(UP)).to_have_count(size)


def test_a_named_card_is_taken_back_by_a_second_tap_or_by_escape(visit, front_end):
    page, _ = dealt(visit, front_end, "/?together=true&deck=triples&seed=1&reveal=60")
    assert "both" not in page.inner_text("[name=together]")
    steps = [(0, [0]), (0, []), (1, [1]), (2, [1, 2]), (1, [2]), (3, [2, 3]), ("Escape", [2])]
    for step, named in [*steps, ("reload", [2]), ("Escape", []), ("Escape", []), ("reload", [])]:
        if step == "reload":
            page.reload()
        elif step == "Escape":
            page.keyboard.press(step)
        else:
            card(page, step).click()
        page.wait_for_selector(YOUR_MOVE)
        assert [p for p, state in enumerate(states(page)) if state == "named"] == named
    for position in (4, 5, 6):
        card(page, position).click()
    expect(page.locator(UP)).to_have_count(3)
    assert saved_flips(page) == [4, 5, 6]
    expect(page.locator("#practice")).to_be_hidden()


def test_a_hint_pressed_during_a_reveal_comes_with_the_next_move(visit, front_end):
    page, board = dealt(visit, front_end, "/?mode=solo&seed=1")
    stop_the_clock(page)
    tap(page, *a_miss(board))
    expect(page.locator("#status")).to_contain_text("no match")
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("when it is your move")
    page.clock.run_for(5000)
    expect(page.locator(".hinted")).to_have_count(1)


def test_bots_can_be_paused(visit, front_end):
    page = visit(front_end, "/?mode=watch&seed=1&reveal=1")
    page.clock.install()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#status")).to_contain_text("Paused.")
    before = states(page), page.inner_text("#status")
    page.clock.run_for(10_000)
    assert (states(page), page.inner_text("#status")) == before
    flips = saved_flips(page)
    with page.expect_response("**/validate"):
        page.reload()
    expect(page.locator("#status")).not_to_have_text("Dealing…")
    for _ in range(5):
        page.clock.run_for(2000)
    assert saved_flips(page) == flips
    page.get_by_role("button", name="Go on").click()
    eventually(lambda: saved_flips(page) != flips)
    expect(page.locator("#status")).not_to_contain_text("Paused")


def test_each_pass_after_a_match_brings_a_new_offer(visit, front_end):
    page, _ = dealt(visit, front_end, "/?level=10&deck=6&seed=1&reveal=0")
    resume(page, [9, 4, 1, 9, 11, 5])
    page.click("#play-on")
    page.wait_for_selector(YOUR_MOVE)
    tap(page, *saved_flips(page)[-2:])
    expect(page.locator("#scores")).to_contain_text("Bot 1")
    expect(page.locator("#play-on")).to_be_focused()


@pytest.mark.parametrize(
    ("matchers", "words"),
    [([], "Nobody wins, 0\u20130."), ([0, 1], "You and Bot share the win, 1\u20131.")],
)
def test_a_draw_is_worded_as_people_say_it(visit, front_end, matchers, words):
    script = """async (matchers) => (await import("./web/seats.js")).result({
        names: ["Bot", "You"],
        attempts: matchers.map((player) => ({ player, matched: true })),
        progress: { stopped: true },
    })"""
    assert visit(front_end, "/").evaluate(script, matchers) == f"Stopped in a stalemate. {words}"
