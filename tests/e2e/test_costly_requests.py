"""No request may cost much before it is refused, or go on costing after its client has left."""

import json
import random
import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import grpc
import pytest

from memory_oracle.schemas.limits import MAX_BODY_BYTES, MAX_CARDS, MAX_FLIPS
from memory_oracle.tables.cache import POOLS
from memory_oracle.v1 import oracle_pb2
from memory_solver import Bot, Game, play
from memory_solver.models.spec import Cost
from tests.bench.games import long_game
from tests.bench.measure import peak_mib
from tests.support.processes import eventually

PLACES = 16
"""How many long requests may wait."""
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
        ("validate", '{"flips":[%s]}', "{}", "flips", MAX_FLIPS),
        ("advise", '{"board":["[\\""],"start":{"seen":[%s]}}', "{}", "start.seen", MAX_CARDS),
    ],
)
def test_a_million_items_are_refused_by_name(front_end, path, template, item, field, limit):
    reply = front_end.http.post(f"/v1/{path}", content=template % ",".join([item] * 10**6))
    assert reply.status_code == 413
    assert reply.json()["detail"] == f"{field}: there are too many items; send at most {limit}"


def test_a_million_items_in_place_of_an_object_are_refused(front_end):
    reply = front_end.http.post("/v1/review", content="[" + ",".join(["{}"] * 10**6) + "]")
    assert reply.json()["detail"] == "body: a list does not fit; give a JSON object"


def test_a_million_lists_are_refused(front_end):
    reply = front_end.http.post("/v1/validate", content='{"flips":[' + "[]," * 10**6 + "[]]}")
    assert reply.status_code == 413
    assert reply.json()["detail"].startswith("body: its lists hold over 200000 items")


def test_an_object_of_countless_fields_is_refused(front_end):
    body = "{" + ",".join(['"size":4'] * 400_000) + "}"
    assert "too many fields" in front_end.http.post("/v1/validate", content=body).json()["detail"]


def test_brackets_in_keys_are_not_counted(front_end):
    board = [f"{position // 2}" + "[{:[" * 62 for position in range(2000)]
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
    return b"POST %b HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%b" % (
        path.encode(),
        len(body),
        body,
    )


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_long_reviews_hold_up_no_short_work_and_are_dropped_when_their_clients_leave(
    launch, transport
):
    server = launch.front_end()
    reply = {"board": list(range(12)) * 2, "bots": [{"player": 0, "opponent": {"M": 5}}], "seed": 1}
    server.rest.ask_patiently("play", reply)
    if transport == "rest":
        request = post("/v1/review", LONG_REVIEW)
        hang_ups = [send_and_wait(server, request).close for _ in range(PLACES + 1)]
    else:
        request = oracle_pb2.ReviewRequest(size=2000, m=900, flips=LONG_REVIEW["flips"])
        hang_ups = [server.grpc.stub.Review.future(request).cancel for _ in range(PLACES + 1)]
    eventually(lambda: server.metric("requests_total", outcome="queue_full"))

    # Few bytes, but much work: it must queue with the reviews, and so finds no room.
    weak = [{"player": player, "level": 0.5} for player in (0, 1)]
    long_play = {"board": list(range(125)) * 2, "bots": weak}
    # There are several, since a review may end meanwhile and leave its place to one.
    hang_ups += [send_and_wait(server, post("/v1/play", long_play)).close for _ in range(4)]
    eventually(lambda: server.metric("requests_total", operation="play", outcome="queue_full"))
    dense = json.dumps({"board": list("abab"), "flips": [0, 1] * 3900}, separators=(",", ":"))
    assert server.http.post("/v1/advise", content=dense).is_success
    assert server.rest.ask("play", long_play | {"bots": weak[:1], "seed": 1})["played"]
    assert server.rest.ask("play", reply)["played"]
    assert server.rest.ask("review", {"board": list("abcabc"), "flips": [0, 1] * 6})["flips"]

    for hang_up in hang_ups:
        hang_up()
    eventually(lambda: server.metric("requests_total", outcome="cancelled") >= PLACES - 4)
    assert server.rest.ask("play", long_play)["played"]
    assert "Traceback" not in server.log


def test_a_review_past_the_budget_is_told_how_much_fits(front_end):
    game = {"size": 2000, "M": 2, "flips": LONG_REVIEW["flips"][:2] * (MAX_FLIPS // 2)}
    refusal = front_end.rest.refusal("review", game)
    assert (refusal.status, refusal.code) == (413, "too_large")
    fitting = int(refusal.detail.split("review the first ")[1].split(",")[0])
    answer = front_end.grpc.ask("review", game | {"flips": game["flips"][:fitting]})
    assert len(answer["flips"]) == fitting > 2000


def test_a_review_gives_what_its_one_search_could_work_out(front_end):
    board = random.Random(1).sample(list(range(26)) * 2, 52)
    played = play(Game(board=board), [Bot(0, level=4), Bot(1, level=4)], seed=1).flips
    game = {"board": board, "flips": [flip.position for flip in played], "opponent": {"M": 5}}
    costs = [flip["cost"] for flip in front_end.rest.ask_patiently("review", game)["flips"]]
    assert None in costs
    assert None not in costs[:10] + costs[-6:]


def test_tables_are_not_solved_for_clients_that_hung_up(launch):
    server = launch.front_end()
    get = b"GET /v1/move?n=200&k=0&exact=true&M=%d HTTP/1.1\r\nHost: x\r\n\r\n"
    _, places = POOLS[Cost.LARGE]
    connections = [send_and_wait(server, get % (196 - each)) for each in range(places + 1)]
    eventually(lambda: server.metric("requests_total", outcome="queue_full"))
    for connection in connections:
        connection.close()
    eventually(lambda: server.metric("requests_total", outcome="cancelled") >= places - 4)
    assert server.rest.ask("move", {"n": 4, "k": 0, "exact": True})["value_exact"] == "-4/35"
    assert server.metric("solve_seconds_count") < 8


@pytest.mark.parametrize(
    ("operation", "body", "words"),
    [
        (
            "rate",
            {"games": [{"size": 2}] * 201},
            "games: there are too many items; send at most 200",
        ),
        (
            "rate",
            {"games": [{"board": list("abab"), "flips": [0, 1] * 1000}] * 101},
            "between them",
        ),
        (
            "validate",
            {"size": 2, "flips": [{"event": "shuffle", "board": [1] * 4000}] * 51},
            "between them",
        ),
        (
            "validate",
            {"board": [1] * 4000, "flips": [{"event": "show"}] * 200},
            "too much to replay",
        ),
        ("validate", {"size": 4000, "turn": [{"event": "shuffle"}] * 200}, "too much to replay"),
    ],
    ids=["games", "flips", "boards", "previews", "shuffles"],
)
def test_lists_within_lists_and_events_on_the_whole_board_are_bounded(
    front_end, operation, body, words
):
    for client in (front_end.rest, front_end.grpc):
        refusal = client.refusal(operation, body)
        assert (refusal.code, words in refusal.detail) == ("too_large", True)


def test_refused_requests_do_not_pile_up_in_memory(launch):
    server, key = launch.front_end(), "x" * 4_000_000

    def refuse(times):
        for client in (server.rest, server.grpc) * times:
            assert client.refusal("validate", {"board": [key]}).code == "too_large"
        return peak_mib(server)

    at_first = refuse(3)
    assert refuse(30) < at_first + 40


def test_a_rating_of_too_many_cards_is_refused_and_those_that_wait_are_bounded(launch):
    server = launch.front_end()
    against_a_table = {"board": list("abcabc"), "flips": [0, 1, 3, 0], "bots": [{"player": 1}]}
    large = {"size": MAX_CARDS, "players": 1}
    for client in (server.rest, server.grpc):
        refusal = client.refusal("rate", {"games": [against_a_table] + [large] * 110})
        assert refusal.code == "too_large"
        assert refusal.detail.startswith("games: they have 440,006 cards between them")
    assert peak_mib(server) < 200

    body = {"games": [against_a_table] + [large] * 12}
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda _: server.http.post("/v1/rate", json=body), range(16)))
    assert {reply.status_code for reply in replies} <= {200, 503}
    assert peak_mib(server) < 600


def test_stalled_uploads_give_way_to_other_large_requests(launch):
    server = launch.front_end()
    request = post("/v1/validate", {"size": 4, "seed": " " * (MAX_BODY_BYTES - 100)})
    stalled = [send_and_wait(server, request[:-1]) for _ in range(4)]
    time.sleep(0.5)
    for size in (40_000, MAX_BODY_BYTES):
        assert server.http.post("/v1/validate", content='{"size": 4}'.ljust(size)).is_success
    refused = select.select(stalled, [], [], 10)[0]
    assert [connection.recv(12) for connection in refused] == [b"HTTP/1.1 503"]
    for connection in stalled:
        connection.close()


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_200_forecasts_at_once_are_all_answered(launch, transport):
    client = getattr(launch.front_end(), transport)
    game = long_game(20, 1) | {"bots": [{"player": 1, "level": 5}]}
    with ThreadPoolExecutor(200) as pool:
        for _ in ("while the loop is loading", "and afterwards"):
            answers = list(pool.map(lambda _: client.ask("forecast", game), range(200)))
            assert answers == answers[:1] * 200
