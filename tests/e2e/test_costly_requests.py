"""No request may cost much before it is refused, or go on costing after its client has left."""

import json
import socket
from urllib.parse import urlsplit

import grpc
import pytest

from memory_oracle.operations.runner import HEAVY_PLACES
from memory_oracle.schemas.limits import MAX_CARDS, MAX_FLIPS
from memory_oracle.v1 import oracle_pb2
from tests.support.processes import eventually

TANGLED = "a" + "\u0301" * 40_000 + "\u0316" * 40_000
LONG_REVIEW = {"size": 2000, "M": 900} | {
    "flips": [{"position": 2 * i % 2000, "card": str(i % 1000)} for i in range(MAX_FLIPS)]
}


@pytest.mark.parametrize(
    ("game", "field"),
    [
        ({"board": [TANGLED]}, "board[0]"),
        ({"size": 4, "flips": [{"position": 0, "card": TANGLED}]}, "flips[0].card"),
        ({"size": 4, "start": {"seen": [{"position": 0, "card": TANGLED}]}}, "start.seen[0].card"),
    ],
)
def test_a_long_key_is_refused_wherever_it_stands(front_end, game, field):
    for client in (front_end.rest, front_end.grpc):
        assert client.refusal("validate", game).detail.startswith(f"{field}: the text is too long")


@pytest.mark.parametrize(
    ("path", "template", "item", "field", "limit"),
    [
        ("simulations", '{"n":8,"players":[%s]}', "{}", "players", MAX_CARDS),
        ("simulations", '{"n":8,"players":[%s]}', "1", "players", MAX_CARDS),
        ("validate", '{"flips":[%s]}', "[]", "flips", MAX_FLIPS),
        ("advise", '{"board":["[\\""],"start":{"seen":[%s]}}', "{}", "start.seen", MAX_CARDS),
        ("review", "[%s]", "{}", "body", MAX_CARDS),
    ],
)
def test_a_million_items_are_refused_by_name(front_end, path, template, item, field, limit):
    reply = front_end.http.post(f"/v1/{path}", content=template % ",".join([item] * 10**6))
    assert reply.status_code == 413
    assert reply.json()["detail"] == f"{field}: there are too many items; send at most {limit}"


def test_an_object_of_countless_fields_is_refused(front_end):
    body = "{" + ",".join(['"size":4'] * 400_000) + "}"
    assert "too many fields" in front_end.http.post("/v1/validate", content=body).json()["detail"]


def test_brackets_in_keys_are_not_counted(front_end):
    board = [f"{position // 2}" + "[{::" * 62 for position in range(1000)]
    assert front_end.rest.ask("validate", {"board": board})["legal"]


@pytest.mark.parametrize(
    ("method", "wire", "words"),
    [
        ("Validate", b"\x4a\x00" * 2 * 10**6, "flips: there are too many"),
        ("Validate", b"\x42\x80\x80\x40" + b"\x2a\x00" * 2**19, "start.seen: there are too many"),
        ("Validate", b"\x42\x02\x2a\x00" * 10**6, "it is not a ValidateRequest"),
        ("Validate", b"\xf8\x07\x00" * 10**6, "no field number 127"),
        ("CreateSimulation", b"\x22\x00" * 2 * 10**6, "players: there are too many"),
    ],
    ids=["flips", "seen", "many starts", "unknown fields", "players"],
)
def test_a_million_items_are_refused_over_grpc(front_end, method, wire, words):
    with pytest.raises(grpc.RpcError) as refusal:
        front_end.grpc.channel.unary_unary(f"/memory_oracle.v1.OracleService/{method}")(wire)
    assert words in refusal.value.details()


def send_and_wait(server, request):
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
    connection.sendall(request)
    return connection


def post(path, document):
    body = json.dumps(document).encode()
    return b"POST %b HTTP/1.1\r\nContent-Length: %d\r\n\r\n%b" % (path.encode(), len(body), body)


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_reviews_are_dropped_when_their_clients_hang_up(launch, transport):
    server = launch.front_end()
    if transport == "rest":
        request = post("/v1/review", LONG_REVIEW)
        hang_ups = [send_and_wait(server, request).close for _ in range(HEAVY_PLACES + 1)]
    else:
        request = oracle_pb2.ReviewRequest(size=2000, m=900, flips=LONG_REVIEW["flips"])
        hang_ups = [server.grpc.stub.Review.future(request).cancel for _ in range(HEAVY_PLACES + 1)]
    eventually(lambda: server.metric("requests_total", outcome="queue_full"))

    # Few bytes, but much work: it must queue with the reviews, and so finds no room.
    dense = json.dumps({"board": list("abab"), "flips": [0, 1] * 3900}, separators=(",", ":"))
    eventually(lambda: server.http.post("/v1/advise", content=dense).status_code == 503)
    # So must bots that turn out to play for long, but not a bot that plays one turn.
    bots, board = [{"player": player, "level": 0} for player in (0, 1)], list(range(26)) * 2
    eventually(
        lambda: server.http.post("/v1/play", json={"board": board, "bots": bots}).status_code == 503
    )
    assert server.rest.ask("play", {"board": board, "bots": bots[:1], "seed": 1})["played"]
    for hang_up in hang_ups:
        hang_up()
    eventually(lambda: server.metric("requests_total", outcome="cancelled") >= HEAVY_PLACES - 4)
    assert server.http.post("/v1/advise", content=dense).is_success


def test_tables_are_not_solved_for_clients_that_hung_up(launch):
    server = launch.front_end()
    get = b"GET /v1/move?n=200&k=0&exact=true&M=%d HTTP/1.1\r\n\r\n"
    connections = [send_and_wait(server, get % m) for m in range(180, 197)]
    eventually(lambda: server.metric("requests_total", outcome="queue_full"))
    for connection in connections:
        connection.close()
    eventually(lambda: server.metric("requests_total", outcome="cancelled") >= 12)
    assert server.rest.ask("move", {"n": 4, "k": 0, "exact": True})["value_exact"] == "-4/35"
    assert server.metric("solve_seconds_count") < 8
