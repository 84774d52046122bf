"""Generates clients from a running server's /openapi.json, and uses them: `make check-clients`."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import program
from tests.support.reference import ROOT

pytestmark = pytest.mark.timeout(900)

TOOLS = ROOT / ".tools/generators"
PROGRAMS = Path(__file__).with_name("generated")
PRINTED = "pairs 3, taken 2, par 12.39, recalled 1, games 10"


def run(*command, **env):
    env = os.environ | {"PATH": f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"} | env
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, env=env)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


@pytest.fixture
def document(front_end, tmp_path):
    (tmp_path / "openapi.json").write_text(front_end.http.get("/openapi.json").text)
    return tmp_path / "openapi.json"


def jar():
    return next(TOOLS.glob("lib/*/site-packages/openapi_generator_cli/*.jar"))


def generate(document, language, *options):
    out = document.with_name(language)
    run(
        program("java"),
        "-jar",
        jar(),
        "generate",
        "-i",
        document,
        "-g",
        language,
        "-o",
        out,
        *options,
    )
    return out


def test_java(document, front_end):
    out = generate(document, "java", "--library=native", "-p", "openApiNullable=false")
    sources = [*out.glob("src/main/**/*.java"), *PROGRAMS.glob("*.java")]
    # The generator's own jar has the Jackson that its code needs.
    run(program("javac"), "-nowarn", "-proc:none", "-cp", jar(), "-d", out / "classes", *sources)
    classes = f"{out / 'classes'}{os.pathsep}{jar()}"
    assert run(program("java"), "-cp", classes, "PlayGenerated", front_end.url).strip() == PRINTED


def test_python(document, front_end):
    out = generate(document, "python")
    script = TOOLS / "bin/python", PROGRAMS / "play_generated.py", front_end.url
    assert run(*script, PYTHONPATH=str(out)).strip() == PRINTED


def test_openapi_python_client_drops_nothing(document, front_end):
    options = "--meta=none", "--fail-on-warning", "--output-path", document.with_name("oracle")
    run(TOOLS / "bin/openapi-python-client", "generate", "--path", document, *options)
    script = f"""
from oracle import Client, models
from oracle.api.default import create_simulation, get_simulation
client, body = Client("{front_end.url}"), {{"n": 3, "games": 7, "players": [{{"level": 2}}]}}
created = create_simulation.sync(client=client, body=models.SimulationRequestInput.from_dict(body))
print(get_simulation.sync(created.id, client=client).request.games)
"""
    assert run(TOOLS / "bin/python", "-c", script, PYTHONPATH=str(document.parent)) == "7\n"


@pytest.mark.parametrize(
    ("language", "file", "declarations"),
    [
        (
            "kotlin",
            "AdviseRequest.kt",
            [
                "board: kotlin.collections.List<kotlin.String>?",
                "M: kotlin.Int?",
                "sides: kotlin.collections.List<kotlin.Int>?",
            ],
        ),
        ("swift6", "AdviseRequest.swift", ["board: [String]?", "M: Int?", "sides: [Int]?"]),
        ("dart", "advise_request.dart", ["List<String>? board", "int? M", "List<int>? sides"]),
    ],
    ids=["kotlin", "swift", "dart"],
)
def test_mobile_types(document, language, file, declarations):
    (model,) = generate(document, language).rglob(file)
    assert [each for each in declarations if each not in model.read_text()] == []
    # A union that the generator cannot express becomes a class with no fields.
    named = {re.sub(r"\W|_", "", each.stem.lower()) for each in model.parent.iterdir()}
    assert not named & {"board", "boardinner", "m", "sides", "card", "dudsinner"}
    (flip,) = (
        each
        for each in model.parent.iterdir()
        if re.fullmatch("flip_?or_?position", each.stem, re.I)
    )
    assert re.search(r"(va[lr] |int\? )position|\(Flip\)", flip.read_text())


def test_the_guides_requests_compile_under_openapi_typescript(document):
    tools = ROOT / "clients/js/node_modules/.bin"
    run(tools / "openapi-typescript", document, "-o", document.with_name("api.d.ts"))
    lines = ['import type { paths } from "./api";']
    for page in ("README.md", "docs/guide.md", "docs/solo.md", "docs/api.md"):
        for path, body in re.findall(
            r"curl localhost:8000(\S+)[\s\\]+-d '(.*)'", (ROOT / page).read_text()
        ):
            body_type = f'paths["{path}"]["post"]["requestBody"]["content"]["application/json"]'
            lines.append(f"export const request{len(lines)}: {body_type} = {body};")
    assert len(lines) > 4
    document.with_name("requests.ts").write_text("\n".join(lines))
    run(tools / "tsc", "--strict", "--noEmit", document.with_name("requests.ts"))
