import subprocess
import sys
from pathlib import Path

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from memory_oracle.schemas.limits import MAX_BODY_BYTES, MAX_CARDS, MAX_FLIPS, MAX_KEY_LENGTH
from tests.support.samples import sample

MOVE = {"n": 26, "k": 5, "M": 7}


@pytest.mark.parametrize("transport", ["rest", "grpc"])
@pytest.mark.parametrize("operation", ["validate", "advise"])
def test_the_largest_game_is_answered(front_end, transport, operation):
    board = [f"picture-{position // 2}" for position in range(MAX_CARDS)]
    positions = (2 * flip % MAX_CARDS for flip in range(MAX_FLIPS))
    flips = [
        {"position": p, "card": board[p], "player": flip // 2 % 2, "at_ms": 5000 * flip}
        for flip, p in enumerate(positions)
    ]
    answer = getattr(front_end, transport).ask(operation, {"board": board, "flips": flips})
    assert answer.get("legal") or answer["reason"] == "new_card"


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (
            {"board": ["a"] * (MAX_CARDS + 2)},
            f"board: there are too many items; send at most {MAX_CARDS}",
        ),
        ({"size": 4, "flips": [0] * (MAX_FLIPS + 1)}, "flips: there are too many"),
        ({"size": 4, "start": {"taken": [0] * (MAX_CARDS + 1)}}, "start.taken: there are too many"),
        ({"board": ["a" * (MAX_KEY_LENGTH + 1)] * 2}, "board[0]: the text is too long"),
        ({"board": ["a" * MAX_BODY_BYTES]}, f"body: it is over {MAX_BODY_BYTES} bytes"),
    ],
    ids=["board", "flips", "snapshot", "key", "body"],
)
def test_past_a_limit(front_end, game, words):
    over_rest, over_grpc = (c.refusal("validate", game) for c in (front_end.rest, front_end.grpc))
    assert (over_rest.status, over_grpc.status) == (413, grpc.StatusCode.RESOURCE_EXHAUSTED)
    assert over_rest.code == over_grpc.code == "too_large"
    assert over_rest.detail == over_grpc.detail
    assert words in over_rest.detail


def test_a_chunked_body_is_measured_too(front_end):
    chunks = (b" " * 2**16 for _ in range(MAX_BODY_BYTES // 2**16 + 1))
    assert front_end.http.post("/v1/validate", content=chunks).status_code == 413


def test_the_table_cache_stays_within_its_bytes_even_if_a_table_does_not_fit(launch):
    server = launch.front_end(cache_bytes=2**20)
    for capacity in (20, 30, 40, 50, 500):
        assert server.rest.ask("move", {"n": 1000, "k": 0, "M": capacity})["move"] == 2
        assert 0 < server.metric("table_cache_bytes") <= 2**20


def test_only_loopback_is_listened_on_by_default(front_end):
    sockets = psutil.Process(front_end.popen.pid).net_connections()
    hosts = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
    assert [host.removeprefix("::ffff:") for host in hosts] == ["127.0.0.1"] * 2


def test_api_keys(launch):
    server = launch.front_end(api_keys="first-secret, second-secret", log_level="debug")
    for client, status in ((server.rest, 401), (server.grpc, grpc.StatusCode.UNAUTHENTICATED)):
        for headers in ({"authorization": "bearer first-secret"}, {"x-api-key": "second-secret"}):
            assert client.ask("move", MOVE, headers=headers)["move"] == 1
        # The answer is kept by now, and must not get out that way either.
        for headers in ({}, {"x-api-key": "first"}, {"authorization": "Basic first-secret"}):
            for operation, request in (("move", MOVE), ("validate", {"size": 2})):
                refusal = client.refusal(operation, request, headers=headers)
                assert (refusal.status, refusal.code) == (status, "unauthorized")

    reply = server.http.get("/v1/move", params=MOVE, headers={"x-api-key": "first-secret"})
    assert reply.headers["cache-control"].startswith("private")
    assert server.http.get("/healthz").is_success
    assert server.http.get("/readyz").is_success
    assert health_pb2_grpc.HealthStub(server.grpc.channel).Check(health_pb2.HealthCheckRequest())
    assert "-secret" not in server.log


def test_cors_origins(launch):
    server = launch.front_end(cors_origins="https://game.example/,https://other.example")
    for origin, allowed in (("https://game.example", True), ("https://stranger.example", False)):
        reply = server.http.get("/v1/move", params=MOVE, headers={"origin": origin})
        assert reply.headers.get("access-control-allow-origin") == (origin if allowed else None)


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(launch):
    # With time to wait for any table, a 503 is a failure too.
    server, _ = launch.front_end_and_worker(
        launch.redis().url, table_wait_seconds=120, redis_timeout_seconds=30
    )
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_headers_conformance",
        "response_schema_conformance",
        "unsupported_method",
    ]
    command = [Path(sys.executable).with_name("st"), "run", f"{server.url}/openapi.json"]
    phases = sample("examples,coverage,fuzzing", "examples,coverage,fuzzing,stateful")
    command += ["--seed=1", f"--phases={phases}", f"--max-examples={sample(10, 30)}"]
    command += ["--request-timeout=120"]
    command += [f"--checks={','.join(checks)}", "--suppress-health-check=all"]
    result = subprocess.run(command, cwd=launch.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:]
    assert server.metric("requests_total", outcome="ok") > 40
    assert server.metric("requests_total", outcome="internal") == 0


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_a_snapshot_with_any_number_of_peeks_is_taken_back(front_end, transport):
    client = getattr(front_end, transport)
    game = {"board": [str(position // 2) for position in range(400)], "players": 16}
    flips = [{"event": "show", "player": player} for player in range(16)]
    state = client.ask("validate", game | {"flips": flips})["state"]
    assert len(state["peeks"]) == 6400
    assert client.ask("validate", game | {"start": state})["state"] == state


def test_no_snapshot_is_given_out_that_would_be_too_large_to_send_back(front_end):
    game = {"board": [f"{position // 2:0200}" for position in range(2000)], "players": 16}
    flips = [{"event": "show", "player": player} for player in range(16)]
    state = front_end.rest.ask("validate", game | {"flips": flips[:6]})["state"]
    refusal = front_end.rest.refusal("validate", game | {"start": state, "flips": flips[6:8]})
    assert "too large to send back" in refusal.detail
