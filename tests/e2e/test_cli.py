import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import COMMAND, environment
from tests.support.reference import ROOT

BOARD = {"board": ["a", "b", "a", "b"]}


def assert_one_line_error(result, words):
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert words in line


def test_json_is_the_rest_answer(launch, front_end):
    for operation, arguments, question in (
        ("move", [26, 5, "-M", 7, "--exact"], {"n": 26, "k": 5, "M": 7, "exact": True}),
        ("table", [8, "-M", "inf"], {"n": 8}),
        (
            "move",
            [8, 5, "--objective=win", "--lead=-1"],
            {"n": 8, "k": 5, "objective": "win", "lead": -1},
        ),
        ("validate", ["-"], BOARD),
        ("review", ["-"], BOARD | {"flips": [0, 1, 2, 3]}),
        ("play", ["-"], BOARD | {"seed": 3, "bots": [{"player": 0, "level": 4}]}),
        ("advise", ["-"], BOARD | {"seed": 3}),
        ("par", [8], {"size": 16}),
        ("rate", ["-"], {"games": [BOARD | {"flips": [0, 1, 2, 0], "player": 1}]}),
    ):
        result = launch.cli(operation, *arguments, "--json", stdin=json.dumps(question))
        assert json.loads(result.stdout) == front_end.rest.ask(operation, question)


def test_a_move_for_people(launch):
    assert "1 (one_new), value +0.0564226352" in launch.cli("move", 26, 5, "-M", 7).stdout


def test_a_slow_table_shows_progress_and_is_then_kept(launch):
    game = json.dumps({"match": "rank", "size": 52, "m": 2})
    first, second = (launch.cli("advise", "-", "-M", 3, stdin=game) for _ in range(2))
    assert "Working out" in first.stderr
    assert second.stderr == ""
    assert "Value (margin): +0.0306172511" in first.stdout
    assert "Value (margin): +0.0306172511" in second.stdout


def test_a_review_for_people(launch):
    result = launch.cli(
        "review", "-", stdin=json.dumps(BOARD | {"flips": [0, 1, 2, 3], "levels": [9, 9]})
    )
    assert "4.0000  A known pair was overlooked." in result.stdout
    assert "Player 1: cost 4.0000 (margin) over 2 judged flips" in result.stdout


def test_a_forecast_for_people(launch):
    game = {"size": 24, "levels": [6, None], "bots": [{"player": 1, "level": 4}]}
    lines = launch.cli("forecast", "-", "--aim", "0.75", stdin=json.dumps(game)).stdout.splitlines()
    assert re.fullmatch(
        r"Player 0 \(level 6\): wins 8\d\.\d% \+/- (2\.\d|3\.0)%, with 8\.\d on average\.", lines[0]
    )
    assert re.fullmatch(r"Bots of level 4\.\d+ give a chance of 75%\.", lines[-2])
    assert re.fullmatch(r"From \d+ games \(simulated\)\.", lines[-1])


def test_a_rating_is_passed_on_as_numbers_or_as_a_file(launch):
    count = json.dumps({"size": 16, "players": 1, "attempts": 19})
    (launch.folder / "rating.json").write_text(
        launch.cli("rate", "-", "--json", stdin=count).stdout
    )
    numbers = re.search(r"--rating (\S+)", launch.cli("rate", "-", stdin=count).stdout)[1]
    for command in (("rate", "-"), ("par", 8)):
        plain, by_numbers, by_file = (
            launch.cli(*command, *flag, stdin=count).stdout
            for flag in ((), ("--rating", numbers), ("--rating", "rating.json"))
        )
        assert plain != by_numbers == by_file != ""


def test_a_table_has_no_limit_on_rows(launch):
    assert len(launch.cli("table", 500, "--csv").stdout.splitlines()) == 1 + 125_750


@pytest.mark.parametrize(
    ("turn", "status", "words"), [([0, 2, 1, 3], 0, "Player 0 has won"), ([0, 0], 1, "same_card")]
)
def test_validate_exits_with_its_verdict(launch, turn, status, words):
    (launch.folder / "game.json").write_text(json.dumps(BOARD | {"turn": turn}), "utf-16")
    result = launch.cli("validate", "game.json")
    assert result.returncode == status
    assert words in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["move", 3, 4], "k: 4 single cards"),
        (["move", "many", 0], "n: 'many'"),
        (["validate", "absent.json"], "cannot read 'absent.json'"),
        (["validate", "-"], "body: it is empty"),
        (["simulate", "-n", 8, "-p", "margin,7", "-p", "zwick"], "write M=7"),
        (["par", 101], "give 1 to 100"),
        (["par", 2, "--level", 10, "--draw", "par.text"], "--draw: Format 'text'"),
        (["worker"], "--redis-url"),
        (["serve", "--http-port", 70000], "--http-port"),
    ],
)
def test_bad_input_is_one_line(launch, arguments, words):
    assert_one_line_error(launch.cli(*arguments, stdin=""), words)


def test_a_console_that_lacks_a_cards_letters(launch, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    game = {"board": ["猫", "猫"], "flips": [{"position": 0, "card": "犬"}]}
    result = launch.cli("validate", "-", stdin=json.dumps(game), afresh=True)
    assert r"does not hold '\u72ac'" in result.stdout


def test_a_bad_setting_names_its_variable(launch):
    assert_one_line_error(launch.cli("serve", grpc_port="soon"), "MEMORY_ORACLE_GRPC_PORT")


@pytest.mark.parametrize("flag", ["--http-port", "--grpc-port"])
def test_a_port_in_use_is_one_line(launch, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = launch.cli("serve", flag, port, http_port=0, grpc_port=0)
    assert_one_line_error(result, f"port {port} is in use; choose another with {flag}")


def test_serve_prints_a_request_that_works(front_end):
    url = front_end.wait_for_log(r"curl '(.*)'")[1]
    assert url.startswith("http://127.0.0.1:")
    assert front_end.http.get(url).json()["move"] == 1


def test_the_wheel_serves_outside_the_checkout(launch):
    site = launch.folder / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, ROOT], check=True, capture_output=True)
    # -S keeps the editable install out, so only the wheel can supply the packages.
    libraries = Path(pytest.__file__).parents[1]
    python = ["env", f"PYTHONPATH={site}:{libraries}", sys.executable, "-S"]
    where = [*python, "-c", "import memory_solver; print(memory_solver.__file__)"]
    assert str(site) in subprocess.check_output(where, env=environment(), text=True)

    server = launch.front_end(command=[*python, site / "bin" / "memory-oracle"])
    assert server.grpc.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
    assert server.http.get("/docs").is_success
    assert "class Oracle" in server.http.get("/web/client.js").text


@pytest.mark.parametrize(
    "script",
    [
        "$0 validate game.json > /dev/full",
        "$0 validate game.json >&-",
        "$0 --help > /dev/full",
        "exec > >(true); wait $!; $0 validate game.json",
        "ulimit -f 1; PYTHONUNBUFFERED=1 $0 table 100 --csv > table.csv",
    ],
)
def test_output_that_cannot_be_written_has_its_own_exit_code(launch, script):
    (launch.folder / "game.json").write_text(json.dumps(BOARD))
    result = subprocess.run(
        ["bash", "-c", script, COMMAND], cwd=launch.folder, capture_output=True, text=True
    )
    assert result.returncode == 3
    (line,) = result.stderr.splitlines()
    assert "cannot write the output" in line


@pytest.mark.parametrize("script", ["$0 move 3 4 2> /dev/full", "$0 validate - <&-"])
def test_bad_input_is_never_taken_for_an_illegal_game(script):
    assert subprocess.run(["bash", "-c", script, COMMAND], capture_output=True).returncode == 2


def test_a_best_reply_from_flags(launch):
    result = launch.cli("advise", "-", "-M", 7, "--opponent", "two_new,M=5", stdin='{"size": 24}')
    assert "Value (margin): +5.0634294444" in result.stdout


def test_par_has_a_row_for_each_level_and_can_be_drawn(launch):
    lines = launch.cli("par", 4, "--draw", "par.png").stdout.splitlines()
    means = [float(line.split()[2]) for line in lines if line.startswith("level")]
    assert (len(means), means) == (11, sorted(means, reverse=True))
    assert (launch.folder / "par.png").read_bytes().startswith(b"\x89PNG")


def test_rate_takes_a_file_for_each_game(launch):
    for name, flips in (("one", [0, 1, 2, 0]), ("two", [0, 1, 2, 3])):
        (launch.folder / name).write_text(json.dumps(BOARD | {"flips": flips, "seed": 1}))
    assert "Recalled  1 of 2 chances" in launch.cli("rate", "one", "two", "--player", 1).stdout
