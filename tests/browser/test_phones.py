"""Small screens."""

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    UP,
    YOUR_MOVE,
    card,
    dealt,
    layout,
    tap,
)
from tests.support.processes import eventually


@pytest.mark.parametrize("sizes", [[(390, 720), (720, 390)], [(844, 390), (390, 844)]], ids=str)
def test_cards_keep_their_neighbours_when_the_phone_is_turned(visit, front_end, sizes):
    page, _ = dealt(visit, front_end, "/?deck=standard&mode=solo", size=sizes[0])

    def columns():
        return len({left for left, _ in layout(page)})

    before = columns()
    tap(page, 0)
    page.set_viewport_size(dict(zip(("width", "height"), sizes[1], strict=True)))
    # Not `wait_for_function`: it polls with eval, which the page's security policy forbids.
    eventually(lambda: page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
    assert columns() == before
    page.reload()
    page.wait_for_selector(YOUR_MOVE)
    assert columns() == before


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
