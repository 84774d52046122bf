"""Prints pip constraints that pin each dependency at the lowest version in pyproject.toml."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirement in (*project["dependencies"], *project["optional-dependencies"]["report"]):
    print(requirement.replace(">=", "=="))
