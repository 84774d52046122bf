"""The last release, from the repository's history."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import MissingProgram
from tests.support.reference import ROOT

LAST_RELEASE = "ca43bea"


def last_release(folder):
    """A command for its Python."""
    command = ["git", "archive", LAST_RELEASE, "solver", "service", "clients"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise MissingProgram(f"the last release is not in this copy: {archive.stderr.decode()}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    # -S keeps the editable install out.
    path = f"{folder}/solver:{folder}/service:{Path(pytest.__file__).parents[1]}"
    return ["env", f"PYTHONPATH={path}", sys.executable, "-S"]
