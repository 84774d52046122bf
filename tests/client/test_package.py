"""Packs the JavaScript client, installs it in an empty folder, and uses it there."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.processes import program
from tests.support.reference import ROOT

CLIENT = ROOT / "clients" / "js"


def test_a_strict_program_compiles_and_plays(launch):
    app, server = launch.folder / "app", launch.front_end(api_keys="sesame")
    shutil.copytree(
        Path(__file__).parent, app, ignore=shutil.ignore_patterns("*.py", "__pycache__")
    )
    (app / "package.json").write_text('{"type": "module"}')

    def run(name, *arguments):
        env = os.environ | {"ORACLE_URL": server.url, "ORACLE_KEY": "sesame"}
        result = subprocess.run(
            [program(name), *arguments], cwd=app, env=env, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    versions = json.loads((CLIENT / "package.json").read_text())["devDependencies"]
    tools = [f"{name}@{versions[name]}" for name in ("acorn", "typescript", "openapi-fetch")]
    package = run("npm", "pack", "--silent", CLIENT).strip()
    run("npm", "install", "--no-audit", "--no-fund", f"./{package}", *tools)
    # Older React Native cannot build later syntax.
    run("node", "node_modules/acorn/bin/acorn", "--ecma2020", "--module", CLIENT / "index.js")
    run(
        "node",
        "node_modules/typescript/bin/tsc",
        "--strict",
        "--module",
        "nodenext",
        "--skipDefaultLibCheck",
        "program.ts",
    )
    assert "pass 10" in run("node", "--test", "client.test.mjs")
