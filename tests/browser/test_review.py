"""The story of a finished game: its graph, its mistakes, and the review against best play."""

import re
from itertools import groupby

import pytest
from playwright.sync_api import expect

from memory_solver import Bot, Game, play, review, validate
from tests.support.page import (
    BOARD,
    a_pair,
    by_hint,
    carelessly,
    chances_shown,
    dealt,
    like_level,
    play_on,
    resume,
    saved_flips,
    tap,
)
from tests.support.samples import sample

DECKS = {
    "deck=8": {},
    "deck=12&players=3": {"players": 3},
    "deck=6&together=true": {"together": True},
    "deck=triples": {"group_size": 3},
    "deck=standard": {"match": "rank"},
}
NUMBERS = ["", "next", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def finished(visit, server, query, seed, rules, yours=3, theirs=4):
    """The page after a game that the library's players played, and that game."""
    page, board = dealt(visit, server, f"/?{query}&level={theirs}&seed={seed}&reveal=0")
    bots = [Bot(seat, theirs if seat else yours) for seat in range(rules.get("players", 2))]
    flips = [flip.position for flip in play(Game(board=board, **rules), bots, seed=seed).flips]
    resume(page, flips)
    page.wait_for_selector("#review")
    return page, Game(board=board, flips=flips, **rules)


def captions(page):
    parts = (page.locator(f"#review-attempts {tag}").all_inner_texts() for tag in ("h3", "p"))
    return list(zip(*parts, strict=True))


def check_the_wording(title, text):
    sentences = [title, *text.split(". ")]
    assert len(set(sentences)) == len(sentences)
    assert not re.search(r"this (card|one)|undefined|null|NaN", f"{title} {text}", re.I)
    for word in ("overlook", "luck", "had seen", "been seen", "missed"):
        assert f"{title} {text}".count(word) <= 1


@pytest.mark.parametrize("query", DECKS)
def test_every_caption_is_true_of_the_game(visit, front_end, query):
    checked = 0
    for seed in range(sample(2, 5)):
        page, game = finished(visit, front_end, query, seed, DECKS[query])
        verdict = validate(game)
        attempts = list(verdict.attempts)
        keys = [face[:-1] if "standard" in query else face for face in game.board]
        yours = [index for index, attempt in enumerate(attempts) if attempt.player == 0]
        for (title, text), picture in zip(
            captions(page), page.locator("#review-attempts .board").all(), strict=True
        ):
            check_the_wording(title, text)
            at = yours[int(title.split()[2]) - 1]
            marked = "cards => cards.map(card => card.matches('.better'))"
            key = keys[picture.locator(".card").evaluate_all(marked).index(True)]
            seen = {position for attempt in attempts[:at] for position in attempt.positions}
            shown = [p for p in {*seen, *attempts[at].positions} if keys[p] == key]
            assert (attempts[at].matched, len(shown) >= game.group_size) == (False, True)

            later = attempts[at + 1 :]
            taking = next(a for a in later if a.matched and keys[a.positions[0]] == key)
            players = (attempt.player for attempt in later[: later.index(taking) + 1])
            turns = [player for player, _ in groupby(players)].count(taking.player)
            bot = "The bot" if game.players == 2 else f"Bot {taking.player}"
            who = f"{bot} took" if taking.player else "You still got"
            when = NUMBERS[turns] if turns < len(NUMBERS) else turns
            assert re.fullmatch(rf"You had seen .*\. {who} .* {when} turn.*", text)

            if cost := re.search(r"cost about ([\d.]+)", title):
                assert taking.player != 0
                assert float(cost[1]) <= sum(a.matched and a.player != 0 for a in later)
            checked += 1
        taken, groups = re.search(r"about (\d+) of the (\d+)", page.inner_text("#review")).groups()
        assert int(groups) / 2 < int(taken) <= int(groups) == sum(verdict.state.scores)

        page.select_option("#review-kind", "best")
        page.wait_for_selector("[data-kind=best] #review-totals li")
        for title, text in captions(page):
            check_the_wording(title, text)
            assert not (attempts[yours[int(title.split()[2]) - 1]].matched and "lose" in title)
        page.close()
    assert checked >= sample(4, 10)


def test_a_forgetful_game_has_costs_that_fit_it_and_one_count_of_misses(visit, front_end):
    page, board = dealt(visit, front_end, "/?level=2&deck=12&seed=1&reveal=0")
    play_on(page, like_level(4, board))
    expect(page.locator("#status")).to_have_text("Bot wins, 7\u20135.")
    game = {"board": board, "flips": saved_flips(page), "bots": [{"player": 1, "level": 2}]}
    yours, _ = front_end.rest.ask("review", game)["totals"]
    expect(page.locator("#review-totals li").first).to_have_text(
        f"You: accuracy {int(100 * yours['accuracy'] + 0.5)}%. {yours['attempts']} attempts, "
        f"with {yours['mistakes']} mistakes. "
        "A perfect memory takes about 11 of the 12 pairs in such a game, on average."
    )
    costs = re.findall(r"cost about ([\d.]+) pair", page.inner_text("#review-attempts"))
    assert len(captions(page)) == 3
    assert 0 < sum(map(float, costs)) < 5
    expect(page.locator("#rating-text")).to_contain_text("From 1 game")
    assert not re.search("chances|took|overlook", page.inner_text("#rating-text"))


def test_the_graph_by_pointer_by_keyboard_and_as_a_table(visit, front_end):
    page, game = finished(visit, front_end, "deck=8", 1, {})
    request = {"board": game.board, "flips": game.flips, "bots": [{"player": 1, "level": 4}]}
    forecasts = front_end.rest.ask("review", request)["forecasts"]
    attempts = validate(game).attempts

    def expect_point(point):
        wins = forecasts[point]["wins"]
        shown = chances_shown(page, "#graph-key", until=bool)
        assert [shown["You"], shown["Bot"]] == pytest.approx([100 * each for each in wins], abs=1)
        orders = "cards => cards.map(card => card.dataset.order)"
        turned = page.locator("#graph-board .card").evaluate_all(orders)
        positions = sorted((p for p, order in enumerate(turned) if order), key=turned.__getitem__)
        assert positions == (list(attempts[point - 1].positions) if point else [])

    plot, last = page.locator("#graph-plot"), len(attempts)
    width = plot.bounding_box()["width"]
    for point in (1, last // 2, last - 1):
        plot.click(position={"x": width * point / last, "y": 60})
        expect_point(point)
    for key, point in (("Home", 0), ("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1)):
        page.keyboard.press(key)
        expect_point(point)
    words = page.inner_text("#graph-words")
    spoken = re.compile(rf"{re.escape(words)} You .*%, Draw .*%, Bot .*%")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", spoken)

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    rows = page.locator("#graph-table tbody tr:visible")
    expect(rows).to_have_count(last + 1)
    expect(rows.nth(last - 1)).to_contain_text(words)
    expect(rows.last).to_contain_text("100%")
    expect(page.locator("#graph-marks span")).to_have_count(len(captions(page)))


@pytest.mark.parametrize("seed", range(sample(2, 6)))
def test_the_story_heeds_when_the_game_was_decided(visit, front_end, seed):
    page, game = finished(visit, front_end, "deck=8", seed, {}, yours=3, theirs=6)
    page.get_by_text("The graph as a table").click()
    shown, still_open = [int(title.split()[2]) for title, _ in captions(page)], set()
    for row in page.locator("#graph-table tbody tr").all_inner_texts()[1:]:
        words, yours, _, theirs = row.split("\t")
        own, other = map(int, re.search(r"(\d+)\u2013(\d+)", words).groups())
        if own + other < 7:
            assert (yours == "0%", theirs == "0%") == (other >= 4, own >= 4)
        else:  # The last pair cannot be missed.
            assert sorted(row.split("\t")[1:]) == ["0%", "0%", "100%"]
        if words.startswith("Your") and max(own, other) <= 4:
            still_open.add(int(re.search(r"\d+", words)[0]))
    flips = review(game).flips
    missed = {
        game.board[flip.best_position]
        for number, flip in enumerate(flip for flip in flips if flip.player == 0)
        if flip.overlooked_pair and number // 2 + 1 in still_open
    }
    assert len(still_open.intersection(shown)) == min(len(missed), 3)


def test_a_heavy_loss_is_told_what_a_perfect_memory_takes(visit, front_end):
    page, _ = finished(visit, front_end, "deck=12", 41, {}, yours=0, theirs=3)
    expect(page.locator("#review-totals")).to_contain_text("about 11 of the 12 pairs")
    expect(page.get_by_text("The bar knew only the game so far")).to_be_visible()
    expect(page.locator("#status .score")).to_have_css("white-space", "nowrap")


def test_the_graph_of_a_stalemate_ends_with_its_result(visit, front_end):
    page, _ = dealt(visit, front_end, "/?M=7&deck=12&seed=1&reveal=0")
    play_on(page, carelessly, until="#stalemate:visible")
    page.click("#stop")
    expect(page.locator("#status")).to_contain_text("Bot wins")
    page.get_by_role("slider").press("End")
    expect(page.locator("#graph-words")).to_have_text("Stopped in a stalemate.")
    expect(page.locator("#graph-key")).to_have_text("You 0%Draw 0%Bot 100%")


@pytest.mark.parametrize(
    ("query", "kind"), [("level=9", "played"), ("level=10", "best"), ("M=3", "best")]
)
def test_best_play_is_the_default_only_against_the_oracle(visit, front_end, query, kind):
    page, _ = dealt(visit, front_end, f"/?{query}&deck=6&seed=1&reveal=0")
    play_on(page, carelessly)
    expect(page.get_by_label("Judge the game")).to_have_value(kind)
    expect(page.locator("#graph")).to_be_visible()
    words = {"played": "A perfect memory takes", "best": "against a perfect memory"}
    expect(page.locator("#review")).to_contain_text(words.pop(kind))
    page.get_by_label("Judge the game").press("ArrowUp" if kind == "best" else "ArrowDown")
    expect(page.locator("#review")).to_contain_text(*words.values())


@pytest.mark.parametrize(
    "query", ["level=10", "level=10&players=3", "level=10&deck=triples", "M=inf"]
)
def test_the_oracle_makes_no_mistakes(visit, front_end, query):
    page = visit(front_end, f"/?mode=watch&{query}&seed=1&reveal=0")
    play_on(page, None)
    for total in page.locator("#review-totals li").all_inner_texts():
        assert re.search(r"accuracy 100%.*with no mistakes.$", total)


def test_against_best_play_it_gives_the_apis_figures_in_pairs(visit, front_end):
    page = visit(front_end, "/?mode=watch&level=0&deck=6&seed=1&reveal=0")
    page.wait_for_selector("#review")
    game = {"board": page.evaluate(BOARD), "flips": saved_flips(page), "objective": "margin"}
    review = front_end.rest.ask("review", game)
    page.select_option("#review-kind", "best")
    expect(page.locator("#review-totals li")).to_contain_text(
        [
            f"accuracy {int(100 * each['accuracy'] + 0.5)}%. {each['attempts']} attempts, "
            f"with {each['mistakes']} mistakes. {each['pairs_overlooked']} of the attempts missed"
            for each in review["totals"]
        ]
    )
    worst = max(flip["cost"] for flip in review["flips"]) / 2
    assert 0 < worst <= 6
    expect(page.locator("#review-attempts")).to_contain_text(f"about {round(worst, 1):g} pairs")
    expect(page.get_by_text("against opponents who forget nothing")).to_be_visible()


def test_a_review_of_bots_does_not_say_you(visit, front_end):
    page = visit(front_end, "/?mode=watch&level=3&deck=6&seed=1&reveal=0")
    expect(page.locator("#review-attempts li")).to_have_count(3)
    assert not re.search(r"\byou", page.inner_text("#review"), re.I)


@pytest.mark.reads_requests
def test_a_pair_that_was_won_is_never_called_a_loss(visit, front_end):
    page, board = dealt(visit, front_end, "/?M=inf&deck=6&seed=1&reveal=0")
    tap(page, *a_pair(board))
    expect(page.locator("#scores")).to_contain_text("You 1")

    def with_a_cost(route):
        review = route.fetch().json()
        review["flips"][0] |= {"cost": 0.5, "best": "pass", "comment": "Pass instead."}
        route.fulfill(json=review)

    page.route("**/review", with_a_cost)
    play_on(page, by_hint)
    assert captions(page) == [
        (
            "Your attempt 1 won a pair, but was not the best play",
            f"The first card, the {board[0]} in row 1, column 1, was a poor choice. Pass instead.",
        )
    ]
    expect(page.locator("#review-attempts .card").first).to_have_attribute("data-order", "1")


def test_a_refused_review_says_so_and_leaves_the_result(visit, front_end):
    page, board = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0", errors_expected=True)
    refusal = {"code": "too_much_work", "detail": "the game is too long"}
    page.route("**/review", lambda route: route.fulfill(status=422, json=refusal))
    play_on(page, like_level(9, board))
    expect(page.locator("#review-totals")).to_contain_text("reviewed: the game is too long")
    expect(page.locator("#status")).to_contain_text("win")
    expect(page.locator("#graph")).to_be_hidden()


@pytest.mark.parametrize("width", [320, 740, 1280])
def test_the_order_badge_leaves_a_playing_cards_rank_clear(visit, front_end, width):
    page, board = dealt(visit, front_end, "/?deck=standard&mode=solo&seed=1", size=(width, 700))
    tens = [position for position, face in enumerate(board) if face.startswith("10")]
    other = next(position for position in range(52) if position not in tens)
    in_order = sorted(range(52), key=board.__getitem__)
    resume(page, [tens[0], other, tens[1], other, *in_order])
    covers = """card => {
        const rank = document.createRange();
        rank.setStart(card.firstChild.firstChild, 0);
        rank.setEnd(card.firstChild.firstChild, card.textContent.indexOf("\\n"));
        const badgeTop = parseFloat(getComputedStyle(card, "::after").top);
        return card.getBoundingClientRect().top + badgeTop < rank.getBoundingClientRect().bottom;
    }"""
    turned = page.locator("#review-attempts .turned")
    expect(turned.first).to_be_visible()
    assert not any(card.evaluate(covers) for card in turned.all())
