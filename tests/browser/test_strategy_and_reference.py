import re

import pytest
from playwright.sync_api import expect


def test_a_cell_is_explained_and_goes_into_the_form_and_the_address(visit, front_end):
    page = visit(front_end, "/?view=strategy&n=26&M=7", size=(390, 720))
    expect(page.locator("#cell")).to_contain_text("26 pairs left, 0 cards known.")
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
    page.locator("[data-param-name=M] input").fill("5")
    with page.expect_response(re.compile("/v1/move.*M=5")) as reply:
        page.get_by_role("button", name="Execute").click()
    assert reply.value.status == 200
