import re
import subprocess
import sys

from tests.support.processes import program
from tests.support.reference import ROOT


def pairs_taken(interpreter, example, *arguments):
    command = [interpreter, ROOT / "examples" / example, *arguments]
    output = subprocess.check_output(command, text=True, timeout=300)
    return sum(map(int, re.search(r"Scores: \[(\d+), ?(\d+)\], winners: \[\d", output).groups()))


def test_python_over_grpc(front_end):
    assert pairs_taken(sys.executable, "grpc_game.py", front_end.grpc_address) == 26


def test_javascript_with_the_client(front_end):
    assert pairs_taken(program("node"), "fetch_game.mjs", front_end.url) == 8


def test_java_with_its_own_http_client(front_end):
    assert pairs_taken(program("java"), "PlayGame.java", front_end.url) == 12


def test_the_library():
    assert pairs_taken(sys.executable, "library.py") == 10
