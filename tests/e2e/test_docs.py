"""Runs the requests and commands that the docs show. In an answer there, `...` is more."""

import json
import re
import shlex
import subprocess

import pytest

from memory_oracle.base.errors import ErrorCode
from memory_oracle.base.settings import PREFIX, Settings
from tests.support.people import PAIRS, played
from tests.support.processes import eventually, program
from tests.support.reference import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in PAGES
    for number, block in enumerate(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
]


def fits(shown, actual):
    if isinstance(shown, dict):
        names = shown.keys() - {"..."}
        same_names = names <= actual.keys() if "..." in shown else names == actual.keys()
        return same_names and all(fits(shown[name], actual[name]) for name in names)
    if isinstance(shown, list):
        if shown[-1:] == ["..."]:
            shown, actual = shown[:-1], actual[: len(shown) - 1]
        return len(shown) == len(actual) and all(map(fits, shown, actual))
    if isinstance(shown, float):
        return actual == pytest.approx(shown, abs=10 ** -min(12, len(str(shown).partition(".")[2])))
    return shown == actual


@pytest.mark.parametrize("block", BLOCKS)
def test_what_the_docs_show_is_what_happens(block, front_end, launch):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        tool, *arguments = shlex.split(command)
        if tool != "curl":
            assert launch.cli(*arguments).stdout == shown
            continue
        path, body = arguments[0].removeprefix("localhost:8000"), arguments[2:]
        expected = json.loads(shown.replace("...}", '"...": 0}').replace("...]", '"..."]'))

        def settled(path=path, body=body, expected=expected):
            reply = front_end.http.post(path, content=body[0]) if body else front_end.http.get(path)
            running = reply.json().get("status") in ("queued", "running") and "result" in expected
            return not running and reply.json()

        actual = eventually(settled, 180)
        assert fits(expected, actual), actual


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            words = (re.sub(r"[^\w -]", "", heading.lower()) for heading in headings)
            assert anchor in [each.replace(" ", "-") for each in words]


def test_every_setting_metric_and_error_code_is_documented(front_end):
    text = "".join(page.read_text() for page in PAGES)
    metrics = re.findall(r"# TYPE memory_oracle_(\w+)", front_end.http.get("/metrics").text)
    settings = [name.upper() for name in Settings.model_fields]
    names = [*metrics, *settings, *(code.label for code in ErrorCode)]
    assert PREFIX in text
    assert [name for name in names if f"`{name}`" not in text] == []


def test_one_version_stands_everywhere(front_end, launch):
    version = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    assert launch.cli("--version").stdout == f"memory-oracle {version}\n"
    assert front_end.http.get("/openapi.json").json()["info"]["version"] == version
    assert json.loads((ROOT / "clients/js/package.json").read_text())["version"] == version
    assert f"newTag: {version}" in (ROOT / "deploy/kubernetes/kustomization.yaml").read_text()


def run_javascript(server, *lines):
    """Gives what it prints, read as JSON."""
    script = [
        f'import {{ Oracle, scorePercentiles }} from "{(ROOT / "clients/js/index.js").as_uri()}";',
        *(line.replace("http://localhost:8000", server.url) for line in lines),
    ]
    command = [program("node"), "--input-type=module"]
    return json.loads(subprocess.check_output(command, input="\n".join(script), text=True))


def javascript_in(page):
    return "\n".join(re.findall(r"```js\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S))


def test_the_guides_javascript_plays_a_game_and_gives_what_its_comments_say(front_end):
    found = run_javascript(
        front_end,
        'const [board, flips, level, seed, found] = [[..."abcabc"], [], 4, 1, []];',
        "let taps = 0, last, bars = 0;",
        "const plainFetch = fetch;",
        "globalThis.fetch = async (url, options) => {",
        "  const reply = await plainFetch(url, options);",
        "  if (url.endsWith('/play')) last = await reply.clone().json();",
        "  return reply;",
        "};",
        "const taken = () => (last && !last.finished ? last.state.taken : []);",
        "const tap = () => [...board.keys()].filter((at) => !taken().includes(at))[taps++ % 2];",
        "const showBar = ({ wins }) => (bars += wins.length === 2);",
        re.sub(r"^(.*); // (.*)", r"found.push([\2, \1]);", javascript_in("guide.md"), flags=re.M),
        "found.push([true, game.finished], [true, bars > 0], [true, rating.level < 5.2]);",
        "console.log(JSON.stringify(found));",
    )
    assert len(found) == 5
    assert [pair for pair in found if not fits(*pair)] == []


def test_the_javascript_for_stars_and_leaderboards_runs(front_end):
    games = [played(PAIRS, [2 if seed < 8 else 7], seed) for seed in range(16)]
    documents = [{"board": game.board, "flips": game.flips, "players": 1} for game in games]
    found = "[16, 19, 20].map(stars), moveLimit, Math.abs(rating.level - 6.5) < 0.7, improved"
    found += ", flagged, lives, timeLimit, threeStars, twoStars"
    script = javascript_in("solo.md")
    shown = [int(n) for note in re.findall(r"; // (.*)", script) for n in re.findall(r"\d+", note)]
    assert run_javascript(
        front_end,
        'const oracle = new Oracle("http://localhost:8000");',
        f"const games = {json.dumps(documents)};",
        "const earlier = await oracle.rate({ games: games.slice(0, 8) });",
        "const stored = await oracle.rate({ rating: earlier, games: games.slice(8) });",
        script,
        f"console.log(JSON.stringify([{found}]));",
    ) == [[3, 2, 1], 24, True, True, False, *shown]
