"""Ways to play the game page."""

from playwright.sync_api import expect

YOUR_MOVE = "[data-your-move=true] #hint:visible"
CARDS = "#board .card"
UP = f"{CARDS}[data-state=up]"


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
    script = """async () => {
        const options = new URLSearchParams(location.search);
        const { deal } = await import(new URL("web/decks.js", document.baseURI));
        return deal(options.get("deck"), Number(options.get("seed"))).board;
    }"""
    return page, page.evaluate(script)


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


def play_alone(page, flips):
    for count, position in enumerate(flips):
        if count % 2 == 0:
            page.wait_for_selector(YOUR_MOVE)
        tap(page, position)
        if count % 2:
            expect(page.locator("#scores")).to_contain_text(f"Attempts {count // 2 + 1}Par")
