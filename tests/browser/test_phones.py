"""Small screens."""

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    CARDS,
    UP,
    YOUR_MOVE,
    card,
    dealt,
    layout,
    like_level,
    tap,
)
from tests.support.processes import eventually


@pytest.mark.parametrize("sizes", [[(390, 720), (720, 390)], [(844, 390), (360, 750)]], ids=str)
def test_cards_keep_their_neighbours_and_size_when_the_phone_is_turned(visit, front_end, sizes):
    page, _ = dealt(visit, front_end, "/?deck=standard&mode=solo", size=sizes[0])

    def lines():
        """The cards of each row, and those of each column."""
        places = layout(page)
        return {
            tuple(n for n, place in enumerate(places) if place[axis] == one[axis])
            for one in places
            for axis in (0, 1)
        }

    before = lines()
    tap(page, 0)
    page.set_viewport_size(dict(zip(("width", "height"), sizes[1], strict=True)))
    # Not `wait_for_function`: it polls with eval, which the page's security policy forbids.
    eventually(lambda: page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
    assert lines() == before
    page.reload()
    page.wait_for_selector(YOUR_MOVE)
    assert lines() == before
    first = card(page, 0).bounding_box()
    assert min(first["width"], first["height"]) >= 40

    card(page, 0).press("ArrowDown")
    below = page.locator(f"{CARDS}:focus")
    expect(below).to_have_attribute("aria-label", "row 2, column 1: face down")
    assert below.bounding_box()["x"] == pytest.approx(first["x"], abs=1)


@pytest.mark.parametrize("size", [(360, 560), (750, 340)], ids=str)
@pytest.mark.parametrize("deck", ["12", "18"])
def test_the_offer_of_a_stalemate_leaves_the_board_in_view(visit, front_end, size, deck):
    page = visit(front_end, f"/?mode=watch&deck={deck}&M=7&reveal=0&seed=1", size=size)
    expect(page.locator("#play-on")).to_be_focused()
    for part in ("#scores", "#board", "#stalemate"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("view", ["play", "strategy"])
@pytest.mark.parametrize("width", [320, 360, 900])
def test_no_choice_is_clipped(visit, front_end, view, width):
    page = visit(front_end, f"/?view={view}&M=7", size=(width, 700))
    clipped = """selects => selects.filter((select) => {
        const given = select.offsetWidth;
        select.style.width = "max-content";
        return select.offsetWidth > given;
    }).map((select) => select.name)"""
    assert page.locator("select:visible").evaluate_all(clipped) == []


def test_the_scores_stay_in_view_on_a_small_phone(visit, front_end):
    page, _ = dealt(visit, front_end, "/?deck=standard", size=(320, 568))
    card(page, 51).click()
    for part in ("#scores", "#status", UP):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(("size", "columns"), [((844, 390), 13), ((390, 720), 8), ((320, 568), 6)])
def test_cards_are_large_enough_to_tap(visit, front_end, size, columns):
    page, _ = dealt(visit, front_end, "/?deck=standard", size=size)
    box = card(page, 0).bounding_box()
    assert min(box["width"], box["height"]) >= 40
    assert len({left for left, _ in layout(page)}) == columns
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    "sizes",
    [
        [(320, 568)] * 2,
        [(320, 568), (568, 320)],
        [(360, 640), (640, 360)],
        [(740, 340), (340, 740)],
    ],
    ids=str,
)
def test_a_bot_turns_no_card_out_of_view(visit, front_end, sizes, players):
    path = f"/?deck=standard&level=0&players={players}&seed=1&reveal=0"
    page, board = dealt(visit, front_end, path, size=sizes[0])
    like_level(0, board, match="rank", players=players)(page)
    page.set_viewport_size(dict(zip(("width", "height"), sizes[1], strict=True)))
    # Each time that a bot has turned a card: is that card what one sees at its corners?
    page.evaluate("""() => {
        window.inView = [];
        const status = document.getElementById("status");
        new MutationObserver(() => {
            if (!/^Bot[^:]* turned [^:]*$/.test(status.textContent)) return;
            const last = JSON.parse(sessionStorage.deals).at(-1).progress.flips.at(-1);
            const card = document.querySelectorAll("#board .card")[last];
            const { left, top, right, bottom } = card.getBoundingClientRect();
            const corners = [[left + 5, top + 5], [right - 5, bottom - 5]];
            inView.push(corners.every((at) => card.contains(document.elementFromPoint(...at))));
        }).observe(status, { childList: true });
    }""")
    while len(page.evaluate("inView")) < 16:
        page.wait_for_selector(YOUR_MOVE)
        like_level(0, board, match="rank", players=players)(page)
    assert all(page.evaluate("inView"))


@pytest.mark.parametrize("size", [(1366, 650), (1280, 600), (1024, 700), (800, 600)], ids=str)
def test_on_a_small_laptop_the_cards_fill_the_table(visit, front_end, size):
    page, _ = dealt(visit, front_end, "/", size=size)
    assert card(page, 0).bounding_box()["width"] > 110
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)


def test_the_cards_grow_when_the_rules_are_closed(visit, front_end):
    page, _ = dealt(visit, front_end, "/", size=(1280, 760))
    before = card(page, 0).bounding_box()["width"]
    page.get_by_text("How to play").click()
    eventually(lambda: card(page, 0).bounding_box()["width"] > before + 20)


@pytest.mark.parametrize("size", [(800, 600), (700, 600), (360, 560), (568, 320)], ids=str)
def test_the_focus_is_in_view_on_the_way_back_from_the_form(visit, front_end, size):
    page, _ = dealt(visit, front_end, "/?deck=18", size=size)
    page.get_by_role("button", name="Deal").focus()
    on_top = """() => {
        const { x, y, width, height } = document.activeElement.getBoundingClientRect();
        const seen = document.elementFromPoint(x + width / 2, y + height / 2);
        return document.activeElement.contains(seen);
    }"""
    while not page.locator(f"{CARDS}:focus").count():
        page.keyboard.press("Shift+Tab")
        eventually(lambda: page.evaluate(on_top), 5)
