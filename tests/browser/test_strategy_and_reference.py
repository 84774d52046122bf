import re

import pytest
from playwright.sync_api import expect

from tests.support.page import beside, type_into


def test_a_cell_is_explained_and_goes_into_the_form_and_the_address(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=26&M=7", size=(390, 720))
    expect(page.locator("#cell")).to_contain_text("0 cards known, with a memory of 7 cards (M = 7)")
    for _ in range(5):
        page.locator("#value-map").press("ArrowUp")
    expect(page.locator("#cell")).to_contain_text(re.compile(r"Turn one new card.*\+0.056 pairs"))
    expect(page.locator("#cell")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("[name=k]")).to_have_value("5")
    expect(page.locator("#move-key li")).to_have_count(3)
    painted = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(50, 0, canvas.width, 150);
        return new Set(new Uint32Array(data.buffer)).size;
    }"""
    assert page.locator("#value-map").evaluate(painted) > 20
    page.reload()
    expect(page.locator("#cell")).to_contain_text("5 cards known")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("objective=win&lead=-1", r"\u2212\d+.\d percentage points"),
        ("objective=solo&M=perfect", "more attempts"),
    ],
)
def test_each_goal_has_its_unit(visit, front_end, query, words):
    page = visit(front_end, f"/?view=strategy&n=8&{query}")
    expect(page.locator("#cell")).to_contain_text(re.compile(words))
    expect(page.locator("#problem")).to_be_hidden()


def test_only_a_click_chooses_a_cell_and_the_map_keeps_its_size(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=26&k=3", size=(390, 720))
    cell, chart = page.locator("#cell"), page.locator("#move-map")
    expect(cell).to_contain_text("26 pairs left, 3 cards known")
    box = chart.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - 45
    page.mouse.move(x, y)
    expect(cell).not_to_contain_text("26 pairs")
    page.mouse.move(0, 0)
    expect(cell).to_contain_text("26 pairs left, 3 cards known")

    swipe = {"x": x, "y": y, "yDistance": -60, "gestureSourceType": "touch"}
    page.context.new_cdp_session(page).send("Input.synthesizeScrollGesture", swipe)
    expect(cell).to_contain_text("26 pairs left, 3 cards known")
    expect(page.locator("[name=n]")).to_have_value("26")

    chart.tap(position={"x": box["width"] / 2, "y": box["height"] - 42})
    expect(page.locator("[name=n]")).not_to_have_value("26")
    chosen = cell.inner_text()
    with page.expect_request(re.compile("/table.n=26")):
        page.reload()
    expect(cell).to_have_text(chosen)
    expect(page.locator("[name=pairs]")).to_have_value("")
    with page.expect_request(re.compile("/table.n=9&")):
        type_into(page, "n", "9\n")


def tap_square(page, n, k, pairs, lines):
    box = page.locator("#move-map").bounding_box()
    across, up = (box["width"] - 56) / pairs, (box["height"] - 46) / lines
    position = {"x": 46 + (n - 0.5) * across, "y": box["height"] - 38 - (k + 0.5) * up}
    page.locator("#move-map").click(position=position)


def test_the_old_map_takes_no_tap_while_a_new_one_loads(visit, front_end):
    page, held = visit(front_end, "/?view=strategy&M=7"), []
    expect(page.locator("#cell")).to_contain_text("26 pairs left")
    page.route("**/table?*", lambda route: held.append(route))
    with page.expect_request("**/table?*"):
        type_into(page, "M", "3\n")
    tap_square(page, 5, 1, pairs=26, lines=8)
    page.locator("#move-map").press("ArrowLeft")
    expect(page.locator("#cell")).to_have_text("Working out this map…")
    held[0].continue_()
    expect(page.locator("#cell")).to_contain_text(
        "26 pairs left, 0 cards known, with a memory of 3"
    )
    expect(page.locator("[name=n]")).to_have_value("26")
    assert "n=26&k=0&M=3" in page.url


@pytest.mark.parametrize(("pairs", "change", "then"), [(26, "M", 26), (200, "objective", 100)])
def test_the_map_keeps_its_size_when_another_field_changes(visit, front_end, pairs, change, then):
    page = visit(front_end, f"/?view=strategy&M=7&n={pairs}")
    expect(page.locator("#cell")).to_contain_text(f"{pairs} pairs left")
    tap_square(page, 5, 0, pairs, lines=8)
    if change == "M":
        type_into(page, "M", "3")
    else:
        page.select_option("[name=objective]", "win")
    with page.expect_request(re.compile(f"/table.n={then}&")):
        page.get_by_role("button", name="Show").click()
    expect(page.locator("#cell")).to_contain_text("5 pairs left")


def test_a_tap_on_the_map_takes_away_a_message_about_the_old_position(visit, front_end):
    page = visit(front_end, "/?view=strategy&M=7")
    expect(page.locator("#cell")).to_contain_text("26 pairs left")
    type_into(page, "k", "9\n")
    expect(beside(page, "k")).to_contain_text("at most 7")
    tap_square(page, 20, 3, pairs=26, lines=8)
    expect(page.locator("[name=k]")).to_have_value("3")
    expect(beside(page, "k")).to_have_count(0)


@pytest.mark.parametrize("size", [(740, 340), (320, 568)], ids=str)
def test_show_brings_the_answer_into_view(visit, front_end, size):
    page = visit(front_end, "/?view=strategy", size=size)
    expect(page.locator("#cell")).to_contain_text("26 pairs left")
    type_into(page, "n", "9")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#cell")).to_contain_text("9 pairs left")
    expect(page.locator("#cell")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(":focus")).to_be_in_viewport()


def test_a_map_that_is_too_small_for_the_position_gets_a_message(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=26&pairs=3")
    expect(page.locator("#problem")).to_contain_text("pairs must be at least 26")
    expect(page.locator("[name=pairs]")).to_have_value("26")
    type_into(page, "pairs", "4\n")
    expect(beside(page, "pairs")).to_contain_text("must be at least 26")


@pytest.mark.parametrize("query", ["M=7", "M=7&objective=win"])
def test_the_maps_stay_still_whichever_cell_is_explained(visit, front_end, query):
    page = visit(front_end, f"/?view=strategy&{query}")
    page.wait_for_selector("#maps")
    tops = """map => {
        const tops = new Set();
        for (let x = 50; x < map.clientWidth; x += map.clientWidth / 30)
            for (let y = 10; y < map.clientHeight; y += 25) {
                map.onpointermove({ pointerType: "mouse", offsetX: x, offsetY: y });
                tops.add(map.offsetTop);
            }
        return tops.size;
    }"""
    for width in (320, 390, 700, 860, 890, 930, 1000, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("#move-map").evaluate(tops) == 1, width


def test_enter_keeps_the_focus_and_a_message_goes_with_its_cause(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=abc&M=3")
    type_into(page, "n", "12")
    expect(page.locator("#problem")).to_be_hidden()
    type_into(page, "k", "5\n")
    expect(beside(page, "k")).to_contain_text("at most 3")
    type_into(page, "M", "7")
    expect(beside(page, "k")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("#cell")).to_contain_text("12 pairs left, 5 cards known")
    expect(page.locator("#strategy [name=M]")).to_be_focused()
    expect(page.locator("#move-key li")).to_have_count(3)
    page.go_back()
    expect(page.locator("#cell")).to_contain_text("26 pairs left")


def test_an_unused_lead_blocks_nothing_and_perfect_is_read_in_any_case(visit, front_end):
    page = visit(front_end, "/?view=strategy&objective=win&n=8")
    type_into(page, "lead", "5000\n")
    expect(beside(page, "lead")).to_be_visible()
    page.select_option("[name=objective]", "solo")
    expect(beside(page, "lead")).to_have_count(0)
    type_into(page, "M", " PERFECT\n")
    expect(page.locator("#cell")).to_contain_text("more attempts")


@pytest.mark.parametrize("query", ["n=1000&M=7", "n=100&M=3&objective=win", "n=1&objective=solo"])
def test_the_legend_has_digits(visit, front_end, query):
    page = visit(front_end, f"/?view=strategy&{query}")
    page.wait_for_selector("#value-key li")
    names = page.locator("#value-key li").all_inner_texts()
    assert len(set(names)) == len(names)
    assert all(name == "0" or re.search("[1-9]", name) for name in names), names


def test_too_many_pairs_gets_the_real_limit(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=500")
    expect(page.locator("#problem")).to_contain_text("n can be at most 445")
    expect(page.locator("#cell")).to_contain_text("445 pairs left")
    assert front_end.rest.refusal("table", {"n": 446}).code == "too_many_rows"


def test_the_reference_takes_what_it_offers_and_links_back(visit, front_end):
    page = visit(front_end, "/docs")
    expect(page.get_by_role("link", name="Play the game")).to_have_attribute("href", "/")
    for words in ("/v1/move", "Try it out"):
        page.get_by_text(words).click()
    page.locator("[data-param-name=M] input").press_sequentially("5")
    with page.expect_response(re.compile("/v1/move.*M=5")) as reply:
        page.get_by_role("button", name="Execute").click()
    assert reply.value.status == 200
