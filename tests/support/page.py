"""Ways to play the game page."""

import json
import re

from playwright.sync_api import expect

from memory_solver import GameState, Rules, player_at_level
from tests.support.processes import eventually

YOUR_MOVE = "[data-your-move=true] #hint:visible"
CARDS = "#board .card"
UP = f"{CARDS}[data-state=up]"
BOARD = """async () => {
    const options = new URLSearchParams(location.search);
    const { deal } = await import(new URL("web/decks.js", document.baseURI));
    return deal(options.get("deck"), Number(options.get("seed"))).board;
}"""


def card(page, position):
    return page.locator(CARDS).nth(position)


def tap(page, *positions):
    """All in one go, faster than the server can answer."""
    script = f"ps => ps.forEach(p => document.querySelectorAll('{CARDS}')[p].click())"
    page.evaluate(script, positions)


def dealt(visit, server, path, **options):
    """The page once it is your move, and its deal."""
    page = visit(server, path, **options)
    page.wait_for_selector(YOUR_MOVE)
    return page, page.evaluate(BOARD)


def saved_flips(page):
    return page.evaluate("JSON.parse(sessionStorage.deals).at(-1).progress.flips")


def resume(page, flips):
    """As if these flips had been made in this tab."""
    script = """flips => {
        const deals = JSON.parse(sessionStorage.deals);
        deals.at(-1).progress.flips = flips;
        sessionStorage.deals = JSON.stringify(deals);
    }"""
    page.evaluate(script, flips)
    page.reload()


def keep_games(page, games):
    """As if they had been played in this browser."""
    page.evaluate("games => (localStorage.games = games)", json.dumps(games))


def chances_shown(page, key="#chances-key", *, until):
    """In percent, by name."""

    def look():
        found = re.findall(r"(\S.*?) [<>]?(\d+)%", page.text_content(key))
        shown = {name: int(percent) for name, percent in found}
        return until(shown) and shown

    return eventually(look, 30)


def flips_of(level, board):
    """A whole game alone."""
    state, player, flips = GameState(board, Rules(players=1)), player_at_level(level, seed=1), []
    while not state.finished:
        flips.append(player.choose(state))
        state.push(flips[-1])
    return flips


def a_miss(board):
    return 0, next(position for position, face in enumerate(board) if face != board[0])


def a_pair(board, first=0):
    return first, next(p for p, face in enumerate(board) if face == board[first] and p != first)


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(1000)


def states(page):
    return page.locator(CARDS).evaluate_all("cards => cards.map(card => card.dataset.state)")


def layout(page):
    places = "cards => cards.map(card => [card.offsetLeft, card.offsetTop - cards[0].offsetTop])"
    return page.locator(CARDS).evaluate_all(places)


def by_hint(page):
    """In one call to the browser, since a game takes dozens."""
    page.evaluate("""async () => {
        const hinted = () => document.querySelector(".hinted");
        const moment = () => new Promise((passed) => setTimeout(passed, 5));
        document.getElementById("hint").click();
        while (!hinted()) await moment();
        hinted().click();
        while (hinted()) await moment();
    }""")


def carelessly(page):
    tap(page, states(page).index("down"))


def like_level(level, board, **rules):
    """Turns a card, with a real click, as a memory of that level would."""

    def turn_a_card(page):
        state = GameState(board, Rules(**rules))
        for position in saved_flips(page):
            state.push(position)
        card(page, player_at_level(level, seed=1).choose(state)).click()

    return turn_a_card


def play_on(page, turn_a_card, *, until="#review:visible"):
    at_first = layout(page)
    while True:
        page.wait_for_selector(f"{YOUR_MOVE}, #review:visible, #stalemate:visible")
        if page.is_visible(until):
            return
        if page.is_visible("#stalemate"):
            page.click("#play-on")
            continue
        assert layout(page) == at_first, "a taken card must leave a gap"
        turn_a_card(page)


def type_into(page, name, text):
    """With real keys, over what the field held."""
    page.locator(f"main:visible [name={name}]").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def beside(page, name):
    return page.locator(f"main:visible label:has([name={name}]) .wrong")


def play_alone(page, flips, made=0):
    for count, position in enumerate(flips):
        if count % 2 == 0:
            page.wait_for_selector(YOUR_MOVE)
        tap(page, position)
        if count % 2:
            expect(page.locator("#scores")).to_contain_text(f"Attempts {made + count // 2 + 1}Par")
