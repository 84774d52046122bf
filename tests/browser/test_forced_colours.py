"""Forced colours, as in Windows's high contrast. These tests look at the pixels."""

import io
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

from tests.support.page import CARDS, YOUR_MOVE, a_pair, card, dealt, like_level, play_on

pytestmark = pytest.mark.parametrize("scheme", ["dark", "light"])


def picture(page, locator):
    """With a margin, for an outline."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    corner = {"x": round(box["x"]) - 4, "y": round(box["y"]) - 4}
    size = {"width": round(box["width"]) + 8, "height": round(box["height"]) + 8}
    return Image.open(io.BytesIO(page.screenshot(clip=corner | size))).convert("RGB")


def is_drawn_on(image):
    darkest, lightest = image.convert("L").getextrema()
    return lightest - darkest > 60


def test_every_state_of_a_card_looks_different(visit, front_end, scheme):
    page, board = dealt(visit, front_end, "/?mode=solo&together=true&seed=1&reveal=60")
    page.emulate_media(forced_colors="active", color_scheme=scheme)
    taken = a_pair(board)
    rest = {board[position]: position for position in range(16) if position not in taken}
    first, second, named, down = list(rest.values())[:4]
    pictures = {}

    def look(state, position):
        expect(card(page, position)).to_have_attribute("data-state", state)
        pictures[state] = picture(page, card(page, position))

    for position in taken:
        card(page, position).click()
    look("taken", taken[0])
    for position in (first, second):
        card(page, position).click()
    look("up", first)
    card(page, named).click()
    page.check("#show-memory")
    for state, position in (("named", named), ("remembered", first), ("down", down)):
        look(state, position)
    page.click("#hint")
    pictures["hinted"] = picture(page, page.locator(f"{CARDS}.hinted"))
    card(page, down).press("Shift")
    pictures["focused"] = picture(page, card(page, down))

    assert all(map(is_drawn_on, pictures.values()))
    for one, other in combinations(pictures, 2):
        difference = ImageStat.Stat(ImageChops.difference(pictures[one], pictures[other])).mean
        assert max(difference) > 5, (one, other)


def test_buttons_have_outlines_and_the_charts_keep_their_colours(visit, front_end, scheme):
    page, board = dealt(visit, front_end, "/?deck=6&seed=1&reveal=0")
    page.emulate_media(forced_colors="active", color_scheme=scheme)
    for button in page.locator("button:visible:not(.card)").all():
        whole = picture(page, button)
        assert is_drawn_on(whole.crop((0, 0, 8, whole.height))), button.inner_text()
    on, off = (picture(page, seat).crop((0, 0, 5, 40)) for seat in page.locator("#scores li").all())
    assert ImageChops.difference(on, off).getbbox()

    def colours(part):
        counts = picture(page, page.locator(part)).getcolors(2**16)
        return {colour for count, colour in counts if count > 100}

    yours, bots = (255, 209, 102), (86, 180, 233)
    expect(page.locator("#chances-key")).to_contain_text("%")
    assert {yours, bots} <= colours("#chances-bar")
    page.wait_for_selector(YOUR_MOVE)
    play_on(page, like_level(4, board))
    assert {yours, bots} <= colours("#graph-plot")
