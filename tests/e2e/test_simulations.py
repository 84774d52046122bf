import csv
import json

import grpc
import pytest

from memory_oracle.schemas.simulations import SimulationRequest, SimulationResult
from memory_oracle.storage.envelope import seal
from memory_solver import simulate
from tests.support.clients import without_nulls
from tests.support.processes import eventually
from tests.support.reference import standard_deck

PLAYERS = [{"strategy": "margin", "M": 7}, {"strategy": "zwick", "M": 7, "sigma": 1}]
SMALL = {"n": 36, "games": 40_000, "seed": 1, "players": PLAYERS}
BIG = SMALL | {"games": 200_000}


def result_in_one_go(request):
    matchup = SimulationRequest(**request).matchup()
    return SimulationResult.of(simulate(matchup, request["games"])).model_dump()


def watch(client, id, until=lambda simulation: simulation["status"] == "done"):
    def look():
        simulation = client.ask_patiently("get_simulation", {"id": id})
        return until(simulation) and simulation

    return eventually(look, 180)


def test_rest_grpc_and_the_command_line_give_one_document(launch):
    server = launch.front_end()
    reply = server.http.post("/v1/simulations", json=SMALL)
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    id = reply.json()["id"]
    respelled = SMALL | {"players": [{"m": 7, "decay": 0}, PLAYERS[1] | {"strategy": "ZWICK"}]}
    assert server.grpc.ask("create_simulation", respelled)["id"] == id

    document = watch(server.rest, id)
    assert without_nulls(watch(server.grpc, id)) == without_nulls(document)
    assert (document["progress"], document["result"]) == (1, result_in_one_go(SMALL))
    assert server.http.get(reply.headers["location"]).json() == document
    assert [file.name for file in launch.cache_dir.glob("*.oracle")] == [f"simulation_{id}.oracle"]
    assert server.rest.ask("create_simulation", SMALL) == document
    assert server.metric("batch_seconds_count") == 3

    flags = ["-n", 36, "--games", 40_000, "--seed", 1, "-p", "M=7", "-p", "zwick,M=7,sigma=1"]
    for cores, arguments in ((1, flags), (2, ["-"])):
        result = launch.cli(
            *("simulate", *arguments, "--cores", cores, "--json"),
            stdin=json.dumps(SMALL),
            cache_dir=launch.folder / str(cores),
        )
        assert json.loads(result.stdout) == document
    assert (
        "margin (M=7) starts against zwick (M=7, sigma=1)" in launch.cli("simulate", *flags).stdout
    )


def test_a_big_run_is_shared_and_survives_a_killed_worker(launch):
    redis = launch.redis()
    server = launch.front_end(redis_url=redis.url)
    waiting = server.rest.ask_patiently("create_simulation", BIG)
    assert "no worker is alive" in waiting["detail"]

    # One at a time, so that however their start-up goes, both get a share.
    survivor = launch.worker(redis.url, job_lease_seconds=2)
    eventually(lambda: survivor.metric("jobs_total", outcome="done"), 180)
    survivor.freeze()
    doomed = launch.worker(redis.url, job_lease_seconds=2)
    eventually(lambda: doomed.metric("jobs_total", outcome="done"), 180)
    doomed.kill()
    midway = server.rest.ask_patiently("get_simulation", {"id": waiting["id"]})
    assert midway["status"] == "running"
    assert 0 < midway["progress"] < 1
    # It wakes with a batch in hand that the other may have played too.
    survivor.thaw()
    assert watch(server.rest, waiting["id"])["result"] == result_in_one_go(BIG)


@pytest.mark.parametrize("with_redis", [True, False])
def test_neither_a_table_nor_a_small_run_waits_behind_a_large_run(launch, with_redis):
    server = (
        launch.front_end_and_worker(launch.redis().url)[0] if with_redis else launch.front_end()
    )
    id = server.rest.ask_patiently("create_simulation", SMALL | {"games": 10**7})["id"]
    watch(server.rest, id, until=lambda simulation: simulation["progress"])
    assert server.rest.ask_patiently("advise", standard_deck(3))["basis"] == "solved"
    watch(server.rest, server.rest.ask("create_simulation", SMALL | {"games": 100})["id"])
    assert server.rest.ask_patiently("get_simulation", {"id": id})["progress"] < 0.9


@pytest.mark.parametrize(
    "newer", [lambda name: seal(name, b'{"format": 99}'), lambda _: b"memory-oracle/2\nwhatever"]
)
def test_a_record_from_a_newer_release_is_named_and_left_alone(launch, newer):
    redis, request = launch.redis(), SMALL | {"games": 10}
    server, _ = launch.front_end_and_worker(redis.url)
    first = watch(server.rest, server.rest.ask_patiently("create_simulation", request)["id"])
    name = f"simulation/{first['id']}"
    redis.client.set(f"memory-oracle:{name}", newer(name))

    for client in (server.rest, server.grpc):
        assert client.refusal("get_simulation", {"id": first["id"]}).code == "newer_format"
    again = watch(server.rest, server.rest.ask("create_simulation", request)["id"])
    assert again["result"] == first["result"]
    assert redis.client.get(f"memory-oracle:{name}") == newer(name)


def test_a_run_goes_on_after_a_restart(launch):
    first = launch.front_end()
    id = first.rest.ask("create_simulation", BIG)["id"]
    watch(first.rest, id, until=lambda simulation: simulation["progress"])
    first.terminate()
    assert watch(launch.front_end().rest, id)["result"] == result_in_one_go(BIG)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"n": 1000}, "games: 40000 games of 1000 pairs is out of range; give 1 to 20000"),
        ({"n": 101, "players": [{"strategy": "win"}] * 2}, "for strategy win; give 1 to 100"),
        ({"players": PLAYERS * 9}, "players: 18 cannot play"),
        ({"players": PLAYERS * 2}, "players[1]: such a player is only for two"),
        ({"size": 24}, "n: this board makes 12 matches"),
        ({"players": [{"decay": 1.5}, {}]}, "players[0].decay: 1.5 is too large"),
    ],
)
def test_a_run_past_the_limits_is_refused(front_end, changes, words):
    for client in (front_end.rest, front_end.grpc):
        refusal = client.refusal("create_simulation", SMALL | changes)
        assert refusal.code == "invalid_request"
        assert words in refusal.detail


@pytest.mark.parametrize("id", ["0" * 32, "nonsense"])
def test_an_unknown_simulation(front_end, id):
    assert front_end.rest.refusal("get_simulation", {"id": id}).status == 404
    assert front_end.grpc.refusal("get_simulation", {"id": id}).status == grpc.StatusCode.NOT_FOUND


def test_the_report_writes_numbers_and_a_picture_for_every_experiment(launch):
    result = launch.cli("report", "--out", "out", "--games", 200)
    assert result.returncode == 0, result.stderr
    pictures = sorted((launch.folder / "out").glob("*.png"))
    assert len(pictures) == 11
    for picture in pictures:
        assert picture.read_bytes().startswith(b"\x89PNG")
        assert len(picture.with_suffix(".csv").read_text().splitlines()) > 20

    rows = csv.DictReader((launch.folder / "out/unequal_capacities.csv").read_text().splitlines())
    row = next(row for row in rows if (row["first_M"], row["second_M"]) == ("9", "7"))
    expected = result_in_one_go({"n": 24, "games": 200, "seed": 1, "players": [{"M": 9}, {"M": 7}]})
    assert float(row["first_wins"]) == expected["wins"][0]


def test_levels_over_every_transport(launch):
    server, request = (
        launch.front_end(),
        {"n": 6, "games": 500, "players": [{"level": 4}, {"level": 10}]},
    )
    done = watch(server.rest, server.grpc.ask("create_simulation", request)["id"])
    assert done["result"] == result_in_one_go(request)
    assert server.rest.ask("create_simulation", done["request"]) == done
    flags = ("-n", 6, "--games", 500, "-p", "level=4", "-p", "level=10")
    assert "level 4 starts against level 10" in launch.cli("simulate", *flags).stdout


def test_games_that_were_cut_off_give_no_result(front_end):
    request = {"size": 52, "group_size": 4, "games": 100, "players": [{"level": 0}] * 2}
    done = watch(front_end.rest, front_end.rest.ask("create_simulation", request)["id"])
    result = done["result"]
    assert (result["cut_off"], result["margin"]["mean"], result["attempts"]["mean"]) == (
        100,
        None,
        None,
    )
    assert [result[name] for name in ("wins", "draws", "stalemates", "scores")] == [None] * 4
    over_grpc = watch(front_end.grpc, done["id"])["result"]
    assert not any(over_grpc.get(name) for name in ("wins", "draws", "stalemates", "scores"))


@pytest.mark.parametrize(
    "game",
    [
        {"board": [1, 1, 1, None, 2, 2, 2, "x"], "duds": ["x"], "group_size": 3, "preview": True},
        {"n": 4, "sides": [0, 1] * 4, "extra_turn": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("levels", [[3], [10, 2, 9]], ids=str)
def test_any_game_over_every_transport(front_end, game, levels):
    request = game | {"games": 50, "players": [{"level": level} for level in levels]}
    done = watch(front_end.rest, front_end.grpc.ask("create_simulation", request)["id"])
    assert done["result"] == result_in_one_go(request)
    assert len(done["result"]["scores"]) == len(done["result"]["wins"]) == len(levels)
    assert without_nulls(watch(front_end.grpc, done["id"])) == without_nulls(done)
    for same in (request, done["request"]):
        assert front_end.rest.ask("create_simulation", same) == done
